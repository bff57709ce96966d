
BprobabilitiesJ(ã¸u-ÇÛ›)~ÿ?a\7Ü¬ˆ—#ˆ*0Á&¦mŽ0Ž¥/gK³+