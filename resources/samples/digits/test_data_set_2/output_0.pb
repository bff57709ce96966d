
BprobabilitiesJ(á\)·É#g¼&[$5û‘A öÿ?LT0&Öà$Î./ßúÆ,