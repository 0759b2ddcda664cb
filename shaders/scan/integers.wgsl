// Signed integers wrap to the same bits.
alias Number = u32;
