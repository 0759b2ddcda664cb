alias Item = u32;
