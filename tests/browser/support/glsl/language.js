// GLSL's expressions, statements and built-in functions.
import { puts, range } from "./case.js";

const identity = (side) => range(side * side, (i) => i % (side + 1) === 0);

export const language = {
  "each side effect happens once, in order, and only if it is reached": puts(
    "int calls = 0; bool count(bool result) { calls++; return result; } int bump(inout int x) { return ++x; }",
    `if (count(false) && count(true) || count(true) || count(true)) put(calls);
     put(one == 1 ? 5 : int(count(true))); put(calls);
     int a[3] = int[](1, 2, 3), i = 0; a[i++] += 10; put(a[0]); put(i);
     bump(a[i++]); put(a[1]); put(i); put(i + bump(i)); put(vec2(i, i--));
     int x, y; x = y = 4; put((x++, y += x, y)); put(count(true) ^^ count(true)); put(calls);`,
    [2, 5, 2, 11, 1, 3, 2, 5, 3, 3, 9, 0, 4],
  ),
  "the preprocessor": puts(
    `#define SIDE 4
     #define AREA (SIDE * SIDE)
     #define VERSION(major, minor) (major * 100 + minor)
     #define SQUARE(T) T square_##T(T x) { return x * x; }
     SQUARE(float) SQUARE(vec2)
     #if 0
       This isn't read: "1.0lf" @
     #elif AREA % 2 == 0 && VERSION(1, 2) > 101 && defined(SIDE) && !defined OTHER && (OTHER == 0 || 1 / OTHER)
       const int taken = 1;
     #else
       #error "It's wrong"
     #endif
     #`,
    "put(taken); put(square_float(3)); put(square_vec2(vec2(1, SIDE))); put(__VERSION__); put(010 + 0x1Fu + 1.5E1f + .5);",
    [1, 9, 1, 16, 450, 54.5],
  ),
  "a swizzle is indexed and assigned to": puts(
    "void twice(inout float x) { x *= 2; }",
    "vec4 v = vec4(1, 2, 3, 4); v.wzy[one + 1] = 9; twice(v.xz[one]); put(v); put(v.wx[one]);",
    [1, 9, 6, 4, 1],
  ),
  "mod, mix, fract and step size arrays": puts(
    "float a[int(mod(-5.0, 4.0))], b[int(mix(2.0, 6.0, 0.75))], c[int(fract(-1.25) * 4 + step(1.0, 1.0))], d[mix(1, 2, true)];",
    "put(a.length()); put(b.length()); put(c.length()); put(d.length());",
    [3, 5, 4, 2],
  ),
  "a long chain of else if": puts(
    "",
    `int n = one * 90; ${range(100, (i) => `if (n == ${i}) put(${i}); else`).join(" ")} put(-1);`,
    [90],
  ),
  "loops and switches": puts(
    `const int LAST = 4;
     int pick(int n) { int r = 0;
       switch (n) { case 0: r += 1; case 1: case -2: r += 10; break; default: r += 100; case LAST: { if (n > 4) break; return r + 1000; } }
       return r; }`,
    `for (int n = -2; n < 6; n++) put(pick(n));
     int i = 0, s = 0; do { if (++i % 2 == 0) continue; s += i; } while (i < 4); put(s);
     [[unroll]] for (uint k = 0, j = 9; k < j; k++, j--) { switch (k) { case 1u: continue; } s += int(k); } put(s);
     while (bool more = i > 0) i -= 3; put(i);
     for (;;) { int fresh = 1; fresh += i++; if (fresh > 1) break; } put(i);`,
    [10, 1100, 11, 10, 1100, 1100, 1000, 100, 4, 13, -2, 2],
  ),
  "functions: prototypes, overloads, outputs and arrays": puts(
    `float later(const in float x); float kind(int x) { return 1; } float kind(uint x) { return 2; } float kind(highp float x) { return 3; }
     void swap(inout float a, inout float b) { float t = a; a = b; b = t; }
     void split(vec2 v, out float x, out vec2 rest) { x = v.x; v *= 2.0; rest = v; }
     float[2] twice(float a[2]) { a[0] *= 2.0; a[1] *= 2.0; return a; }
     float max(float a, float b, float c) { return max(a, max(b, c)); }
     float first(void) { return later(2); } float later(const in float x) { return x * x; }`,
    `put(vec3(kind(1), kind(1u), kind(1.0))); put(first());
     vec4 v = vec4(1, 2, 3, 4); swap(v.x, v[3]); split(v.xy, v.w, v.zy); put(v);
     float a[] = {1, 2,}, b = 7; put(twice(a)[1]); put(a[1]); put(b); put(max(1, 9, 3));`,
    [1, 2, 3, 4, 4, 4, 8, 4, 4, 2, 7, 9],
  ),
  "constants size arrays, at any scope": puts(
    `const uvec2 TILE = uvec2(2, 3); const int TABLE[3] = int[3](4, 5, 6); const int BIG = TILE.y > 2 ? TABLE[1] : 1;
     const vec3 LIGHT = normalize(vec3(3, 0, 4)); uint start = gl_NumWorkGroups.x + uint(one); float grid[TILE.x][TILE.y];`,
    `const int n = 2, m = max(n << 1, 3) + TABLE.length(); float t[m], u[BIG], w[int(log2(8.0)) + findMSB(4)];
     put(vec4(t.length(), u.length(), w.length(), grid[0].length())); put(TABLE[one]); put(LIGHT); put(start);
     { const int n = 1; float inner[n]; put(inner.length()); } grid[one][2] = n; put(grid[1][2]);
     float rows[][] = {{1, 2, 3}, {4, 5, 6}}, copy[2][] = float[][](rows[1], rows[0]); put(copy[one][2]);`,
    [7, 5, 5, 3, 5, 0.6, 0, 0.8, 2, 1, 2, 3],
  ),
  "integers wrap, convert and shift as GLSL says": puts(
    "",
    `uint u = uint(one); put(int(-u)); put(int(0xFFFFFFFFu + 2u)); put(int(uint(-1) >> 28)); put(-8 * one >> 1u); put(~one);
     put((65537 * 65537) & 0xFFFFF); put(-7 * one / 2); put(ivec2(7, 9) * one % 4); put(uvec2(1, 2) << one); put(010 + 0x10);
     put(-one < 1u); put(int(-2.7)); put(int(-2.7 * one)); put((-2147483647 - one) == -2147483648); put(vec2(bvec2(2, 0)));
     if (one == 0) { put(one / 0); put(u << 40); put(sqrt(-1.0)); put(clamp(1.0 * one, 1.0, 0.0)); put(normalize(vec2(0))); }`,
    [-1, 1, 15, -4, -2, 131073, -3, 3, 1, 2, 4, 24, 0, -2, -2, 1, 1, 0],
  ),
  "swizzles and constructors": puts(
    "",
    `vec4 v = vec4(vec2(1, 2), 3 * one, 4u); v.wx = v.xw; put(v); v.rgb.bg += 10.0; put(v); put(v.zyx[one]); v.xy++; put(v.st);
     put(vec3(v)); put(float(v)); put(v.x.xx); put(vec4(mat2(1, 2, 3, 4))); put(ivec2(vec2(1.9, -1.9))); put(vec3(true));`,
    [4, 2, 3, 1, 4, 12, 13, 1, 12, 5, 13, 5, 13, 13, 5, 5, 5, 1, 2, 3, 4, 1, -1, 1, 1, 1],
  ),
  "structs and arrays are copied and compared": puts(
    `struct Inner { float w[2]; bool on; }; struct Outer { Inner inner; mat2 m; } first;
     const Inner ON = Inner(float[](1, 2), true);`,
    `first = Outer(ON, mat2(one)); Outer second = {{{1, 2}, true}, mat2(1.0)}; put(first == second);
     second.inner.w[one] = 3; put(first != second); put(first.inner.w == ON.w); put((one == 1 ? second : first).inner.w[1]);
     put(ON.w[one]); put(vec2(1, 2) == vec2(1, 3)); put(vec2(one, 2) != vec2(1, 3));`,
    [1, 1, 1, 3, 2, 0, 1],
  ),
  matrices: puts(
    "",
    `mat2 a = mat2(one, 2, 3, 4); mat2x3 b = mat2x3(1, 2, 3, 4, 5, 6); vec2 v = vec2(1, 2);
     put(a * v); put(v * a); put((b * a)[1]); put(vec3(1, 0, 1) * b); put(transpose(b)[2]); v *= a; put(v);
     put(vec4(-a + 1.0)); put(vec4(a / a)); put(vec4(matrixCompMult(a, a))); put(determinant(a));
     put(outerProduct(vec3(1, 2, 3), v)[1]); put(mat3(a)[1]); put(mat3(a)[2]);
     put(vec4(inverse(a) * a));
     mat3 c = mat3(2, one, 0, 1, 3, 1, 5, 0, 4); c = inverse(c) * c; for (int i = 0; i < 3; i++) put(c[i]);
     mat4 d = mat4(2, one, 0, 7, 1, 3, 1, 2, 5, 0, 4, 1, 3, 1, 2, 9); d *= inverse(d); for (int i = 0; i < 4; i++) put(d[i]);`,
    [
      [7, 10, 5, 11, 19, 26, 33, 4, 10, 3, 6, 5, 11, 0, -1, -2, -3, 1, 1, 1, 1, 1, 4, 9, 16, -2],
      [11, 22, 33, 3, 4, 0, 0, 0, 1],
      [2, 3, 4].map(identity),
    ],
  ),
  "isnan and isinf": puts(
    "const float FAR = 1.0 / 0.0; const float EDGES[2] = float[](-FAR, 3.402823466e38);",
    `float nan = uintBitsToFloat(0x7fc00000u * one);
     put(isnan(nan)); put(isinf(nan)); put(isinf(FAR)); put(isnan(0.0 / 0.0)); put(isinf(EDGES[one]));
     vec3 v = vec3(nan, EDGES[one - 1], one); put(vec3(isnan(v))); put(vec3(isinf(v))); put(min(FAR, 2.0 * one));`,
    [1, 0, 1, 1, 0, 1, 0, 0, 0, 1, 0, 2],
  ),
  "built-in functions": puts(
    "",
    `float x = one; vec2 v = vec2(-1.5, 2.5) * x; float whole; int power;
     put(mod(v, 2.0)); put(clamp(v, 0.0, 1.0)); put(step(0.0, v)); put(smoothstep(0.0, 2.0, x)); put(mix(v, vec2(0), 0.5));
     put(mix(v, vec2(9), lessThan(v, vec2(0)))); put(roundEven(v)); put(max(v, 0)); put(min(one, 7u)); put(abs(-one)); put(sign(v));
     put(modf(v.y, whole)); put(whole); put(frexp(8 * x, power)); put(power); put(ldexp(x, 3)); put(inversesqrt(4 * x)); put(fma(x, 2, 3));
     put(dot(x, 3.0)); put(length(vec2(3, 4) * x)); put(cross(vec3(x, 0, 0), vec3(0, 1, 0))); put(reflect(v, vec2(0, 1))); put(reflect(x, 1.0));
     put(faceforward(x, 1.0, 1.0)); put(refract(-x, 1.0, 1.0)); put(any(not(equal(v, v)))); put(all(greaterThanEqual(v, v)));
     put(unpackHalf2x16(packHalf2x16(v))); put(unpackUnorm4x8(packUnorm4x8(vec4(0, x, 0, 1)))); put(atan(0.0, x));`,
    [
      [0.5, 0.5, 0, 1, 0, 1, 0.5, -0.75, 1.25, 9, 2.5, -2, 2, 0, 2.5, 1, 1, -1, 1],
      [0.5, 2, 0.5, 4, 8, 0.5, 5, 3, 5, 0, 0, 1, -1.5, -2.5, -1, -1, -1, 0, 1, -1.5, 2.5, 0, 1, 0, 1, 0],
    ],
  ),
  "built-in functions of bits": puts(
    "",
    `uint u = 0xF0u * one, high, low; int top, bottom;
     put(bitCount(u)); put(findLSB(u)); put(findMSB(u)); put(findMSB(u - u)); put(bitfieldReverse(u) >> 24);
     put(bitfieldExtract(int(u), 4, 4)); put(bitfieldInsert(u, 5u, 0, 4)); put(intBitsToFloat(floatBitsToInt(2.5 * one)));
     put(uaddCarry(~u, 0xF3u, high)); put(high); put(int(usubBorrow(u, 0xF1u, high))); put(high);
     umulExtended(0xFFFFFFFFu * one, 0xFFFFFFFDu, high, low); put(int(high)); put(low);
     imulExtended(-0x40000000 * one, 12, top, bottom); put(top); put(bottom);`,
    [4, 4, 7, -1, 15, -1, 245, 2.5, 2, 1, -1, 1, -4, 3, -3, 0],
  ),
  "names that WGSL reserves, and code that is never reached": puts(
    `layout(binding = 3, rgba8) uniform image2D picture; uniform sampler2D photo;
     vec4 unused(sampler2D s) { return texture(s, vec2(0)); } void idle() { imageStore(picture, ivec2(0), vec4(0)); }`,
    `float let = 1, fn = 2, __x = 3, _ = 4, target = 5, _t1 = 6, select = 7, _2 = 8; put(let + fn + __x + _ + target + _t1 + select + _2);
     put(${range(300, () => "let").join(" + ")}); return; put(0);`,
    [36, 300],
  ),
};
