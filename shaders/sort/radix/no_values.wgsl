// For bare keys there is nothing more to move.

const HAS_VALUES = false;

fn load_values(tile: u32, thread: u32, tile_is_full: bool) {}

fn scatter_values(thread: u32, length: u32) {}

fn copy_values(first: u32) {}
