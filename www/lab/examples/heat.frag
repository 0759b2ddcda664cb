#version 300 es
// The same step for WebGL. An array is a texture of one number a texel.
#define SIDE 1
precision highp float;
precision highp int;

uniform float rate;
uniform highp sampler2D before;
uniform ivec2 before_size;
out float after;

float heat(int x, int y) {
  int at = (y + SIDE) % SIDE * SIDE + (x + SIDE) % SIDE;
  return texelFetch(before, ivec2(at % before_size.x, at / before_size.x), 0).r;
}

void main() {
  int at = int(gl_FragCoord.y) * before_size.x + int(gl_FragCoord.x);
  int x = at % SIDE;
  int y = at / SIDE;
  float around = heat(x - 1, y) + heat(x + 1, y) + heat(x, y - 1) + heat(x, y + 1);
  after = heat(x, y) + rate * (around - 4.0 * heat(x, y));
}
