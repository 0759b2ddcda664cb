// For bare keys there is nothing more to move.

fn move_value(index: u32, place: u32) {}
