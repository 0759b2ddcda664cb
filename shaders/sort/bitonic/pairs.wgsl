// A key and its index in the input. The index breaks ties, which makes the sort stable. It lives in `values_out`
// until the last dispatch.

alias Item = vec2u;

@group(0) @binding(3) var<storage, read> values_in: array<u32>;
@group(0) @binding(4) var<storage, read_write> values_out: array<u32>;

fn precedes(x: Item, y: Item) -> bool {
  let keys = vec2u(x.x, y.x) & vec2u(params.mask);
  return (keys.x < keys.y) | ((keys.x == keys.y) & (x.y < y.y));
}

fn smaller(x: Item, y: Item) -> Item {
  return select(y, x, precedes(x, y));
}

fn greater(x: Item, y: Item) -> Item {
  return select(x, y, precedes(x, y));
}

fn load_input(index: u32) -> Item {
  let item = Item(to_ordered(keys_in[min(index, key_count() - 1u)]), index);
  return select(Item(0xffffffffu), item, index < key_count());
}

fn load_item(index: u32) -> Item {
  if index < key_count() {
    return Item(to_ordered(keys_out[index]), values_out[index]);
  }
  return Item(0xffffffffu);
}

fn store_item(index: u32, item: Item) {
  if index < key_count() {
    keys_out[index] = stored_form(item.x);
    if params.gather != 0u {
      values_out[index] = values_in[item.y];
    } else {
      values_out[index] = item.y;
    }
  }
}
