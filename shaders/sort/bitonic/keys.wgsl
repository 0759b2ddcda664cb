// Bare keys. Equal keys cannot be told apart, so their order does not matter.

alias Item = u32;

fn smaller(x: Item, y: Item) -> Item {
  return min(x, y);
}

fn greater(x: Item, y: Item) -> Item {
  return max(x, y);
}

fn load_input(index: u32) -> Item {
  return select(0xffffffffu, to_ordered(keys_in[min(index, key_count() - 1u)]), index < key_count());
}

fn load_item(index: u32) -> Item {
  if index < key_count() {
    return to_ordered(keys_out[index]);
  }
  return 0xffffffffu;
}

fn store_item(index: u32, item: Item) {
  if index < key_count() {
    keys_out[index] = stored_form(item);
  }
}
