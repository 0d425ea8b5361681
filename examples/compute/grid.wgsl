const SIDE = 1024;

// For a point from -1 to 1.
fn cellOf(point: vec2f) -> i32 {
  let cell = clamp(vec2i((point * 0.5 + 0.5) * SIDE), vec2i(0), vec2i(SIDE - 1));
  return cell.y * SIDE + cell.x;
}
