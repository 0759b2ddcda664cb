// A short sort has a table for each pass, with a row for each tile that counts its keys by digit. Only the first table
// takes a dispatch: a scatter knows the tile that each key lands in, and counts it there for the next pass.

// Two counts to a word. A thread that reads four words has digits 32 apart, and so each bank to itself.
const ROW_WORDS = 128u;

fn word_in_row(digit: u32) -> u32 {
  return digit % 32u * 4u + digit / 64u;
}

fn shift_in_word(digit: u32) -> u32 {
  return digit / 32u % 2u * 16u;
}
