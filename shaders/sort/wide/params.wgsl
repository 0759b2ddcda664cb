struct Params {
  first_group: u32,
  length: u32,
  unused: u32,
  unused_too: u32,
  order: KeyOrder,
}

@group(0) @binding(0) var<uniform> params: Params;
