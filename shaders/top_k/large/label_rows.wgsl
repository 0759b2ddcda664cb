// All keys have been sorted as one list. A stable sort by these labels then parts the rows again.

@group(0) @binding(1) var<storage, read> order: array<u32>;
@group(0) @binding(2) var<storage, read_write> labels: array<u32>;

fn write(at: u32) {
  labels[at] = order[at] / params.length;
}
