
BprobabilitiesJ(º	q5ì>7ÈP!>N9xdA)4“W1^Al)®¢W?+9Y2Dœ5