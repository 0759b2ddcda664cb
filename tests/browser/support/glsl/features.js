// What compute shaders declare, and how their invocations work together.
import { out, puts, range, shader } from "./case.js";

const FENCES = ["memoryBarrier", "memoryBarrierShared", "memoryBarrierBuffer", "memoryBarrierImage"];
FENCES.push("memoryBarrierAtomicCounter", "groupMemoryBarrier");

const atomics = (type, declaration, sign) =>
  shader(
    `layout(local_size_x = 8) in; ${out(type)} ${declaration}
    void main() {
      ${type} i = ${type}(gl_LocalInvocationIndex), v = ${sign}i;
      m[i] = ${type}(i == 4 ? 255 : 3);
      memoryBarrier(); barrier();
      atomicAdd(m[0], v); atomicMin(m[1], v); atomicMax(m[2], v); atomicOr(m[3], ${type}(1) << i);
      atomicAnd(m[4], ~(i & 6)); atomicXor(m[5], i + 1);
      if (i == 5) o[8] = atomicExchange(m[6], v);
      ${type} seen = m[7], expected;
      do { expected = seen; seen = atomicCompSwap(m[7], expected, expected * 2); } while (seen != expected);
      memoryBarrier(); barrier();
      m[i] += 1; o[i] = m[i]--;
    }`,
    sign ? [-24, -6, 4, 256, 250, 12, -4, 769, 3] : [32, 1, 8, 256, 250, 12, 6, 769, 3],
    { bindings: declaration.includes("buffer") ? { m: range(8) } : {} },
  );

const version = (number) =>
  shader(
    `precision highp float; layout(local_size_x = 1) in; ${out("mediump float")}
    void main() {
      o[0] = float(__VERSION__);
      #ifdef GL_ES
      o[1] = 1.0;
      #endif
    }`,
    [Number.parseInt(number, 10), number.endsWith("es")],
    { version: number },
  );

export const features = {
  ...Object.fromEntries(
    ["430", "430 core", "440 compatibility", "460", "310 es", "320 es"].map((it) => [`version ${it}`, version(it)]),
  ),
  "every memory barrier": shader(
    `layout(local_size_x = 4) in; ${out("float")} shared float s[4];
    void main() { uint i = gl_LocalInvocationIndex; float x = i;
      ${FENCES.map((fence) => `s[i] = x; ${fence}(); barrier(); x = s[(i + 1) % 4] + 1; barrier();`).join("\n")}
      if (i == 0) memoryBarrierBuffer();
      o[i] = x; }`,
    [8, 9, 6, 7],
  ),
  "unsigned atomics in a buffer": atomics("uint", "layout(binding = 1) coherent buffer M { uint m[]; };", ""),
  "signed atomics in a buffer": atomics("int", "layout(binding = 1) volatile buffer M { int m[8]; };", "-"),
  "unsigned atomics in shared memory": atomics("uint", "shared uint m[8];", ""),
  "signed atomics in shared memory": atomics("int", "shared int m[8];", "-"),
  "atomics in structs and vectors, which are also copied whole": shader(
    `layout(local_size_x = 4) in;
    struct Cell { uint tag; uvec3 counts; uint total; };
    layout(binding = 0) buffer Out { uint head; uvec3 spare[1]; Cell cells[]; } o; shared Cell local; shared uint ticket;
    void main() { uint i = gl_LocalInvocationIndex;
      if (i == 0) { local = Cell(7u, uvec3(1, 2, 3), 0u); ticket = 0; o.spare[0].zx = uvec2(5, 6); }
      barrier();
      atomicAdd(local.counts[i % 3], 10u); atomicAdd(local.total, atomicAdd(ticket, 1)); atomicAdd(o.spare[0].y, 1u);
      barrier();
      if (i == 0) { o.cells[0] = local; Cell copy = o.cells[0]; o.head = copy.total + o.cells.length(); }
      barrier();
      atomicMax(o.cells[0].counts.z, 20 + i); }`,
    [7, 0, 0, 0, 6, 4, 5, 0, 7, 0, 0, 0, 21, 12, 23, 6],
  ),
  "atomics of floats, and a coherent buffer": shader(
    `layout(local_size_x = 4) in; shared float least;
    layout(binding = 0) coherent buffer Out { mat3 turn; vec3 shift; float total; } o;
    void main() { float x = gl_LocalInvocationIndex + 0.5; atomicAdd(o.total, x); atomicMin(least, -x); atomicMax(o.shift.y, x);
      memoryBarrierBuffer(); barrier();
      if (x < 1.0) { o.turn = mat3(atomicExchange(least, 2.0)); o.shift = o.turn * o.shift + least; } }`,
    [-3.5, 0, 0, 0, 0, -3.5, 0, 0, 0, 0, -3.5, 0, 2, -10.25, 2, 8],
  ),
  "OpenGL's atomic counters": shader(
    `layout(local_size_x = 4) in; layout(binding = 0, offset = 0) uniform atomic_uint o;
    void main() { atomicCounterIncrement(o); atomicCounterAdd(o, 5u); barrier();
      if (gl_LocalInvocationIndex == 0 && atomicCounter(o) == 24) atomicCounterAdd(o, atomicCounterDecrement(o)); }`,
    [46],
    { version: "460" },
  ),
  "specialisation constants in sizes and expressions": shader(
    `layout(local_size_x_id = 0, local_size_y_id = 7) in; ${out("float")}
    shared float halves[gl_WorkGroupSize.x / 2];
    layout(constant_id = 0) const uint WIDTH = 1; layout(constant_id = 1) const int N = 1;
    layout(constant_id = 2) const float GAIN = 1.0; layout(constant_id = 3) const bool ON = false;
    layout(constant_id = 4) const int LEFT = -3; const int TWICE = ON ? N * 2 : N;
    layout(binding = 1) uniform Table { vec4 rows[N]; };
    void main() { float t[TWICE]; if (N > 8) t[8] = 0.0;
      o[gl_LocalInvocationIndex] = GAIN * t.length() + halves.length() + LEFT + rows[N - 1].w + gl_WorkGroupSize.y; }`,
    range(8, () => 0.5 * 4 + 2 - 3 + 7 + 2),
    { bindings: { rows: range(8), WIDTH: 4, N: 2, GAIN: 0.5, ON: 1, local_size_y: 2 } },
  ),
  "push constants beside a block at binding 0": puts(
    `layout(push_constant) uniform Push { layout(offset = 16) float weights[3]; mat2 turn; bool on; uvec2 size; } push;`,
    "put(push.weights[one]); put(push.turn * vec2(1, 1)); put(push.on); put(push.size); float w[3] = push.weights; put(w[2]);",
    [2, 4, 6, 1, 8, 9, 3],
    { bindings: { weights: [1, 2, 3], turn: [1, 2, 3, 4], on: 1, "push.size": [8, 9] } },
  ),
  "a uniform block with all of std140's padding": puts(
    `struct Pair { float a; int b; };
    layout(std140, binding = 0) uniform Block { float lead; Pair pair; float next; Pair pairs[2]; vec2 points[2]; bvec2 flags; mat3x2 m[2]; };`,
    "put(lead + next); put(pair.b); Pair p = pairs[one]; put(p.a); put(points[one].yx); put(vec2(flags)); put(m[one][2]);",
    [5, 3, 7, 12, 11, 0, 1, 25, 26],
    { bindings: { Block: range(26, (i) => ({ 12: 0, 13: 1 })[i] ?? i + 1) } },
  ),
  "uniforms outside blocks, with and without first values": puts(
    `struct Light { vec3 colour; float power; };
    ${range(14, (i) => `uniform float u${i};`).join(" ")}
    layout(location = 3) uniform ivec2 size; uniform bool on; uniform float taps[3], spare; uniform Light light;
    uniform vec2 shift = vec2(1, 2); uniform int steps = -5; uniform float gain = 2.0; layout(binding = 4) uniform float own;`,
    `put(${range(14, (i) => `u${i}`).join("+")}); put(size); put(on); put(taps[one]); put(light.power); put(shift); put(steps); put(gain * own);`,
    [91, 3, 4, 1, 6, 9, 1, 2, -5, 6],
    {
      version: "430",
      bindings: {
        ...Object.fromEntries(range(14, (i) => [`u${i}`, i])),
        ...{ size: [3, 4], on: 1, taps: [5, 6, 7], "light.colour": [0, 0, 0], power: 9, gain: 3, own: 2 },
      },
    },
  ),
  "memory qualifiers, and buffers with no binding": shader(
    `layout(std430) buffer; layout(local_size_x = 2) in;
    struct Item { float w[2]; mat2 m; };
    restrict readonly buffer A { Item items[]; }; layout(set = 1, binding = 0) coherent volatile restrict buffer B { readonly bool flags[]; };
    writeonly restrict buffer Out { writeonly float o[]; };
    void main() { precise uint i = gl_GlobalInvocationID.x; Item item = items[i]; o[i] = flags[i] ? item.w[1] : item.m[1].x; }`,
    [1, 10],
    { bindings: { items: range(12), flags: [5, 0] } },
  ),
  "barriers after an early return, under branches and in loops of differing lengths": shader(
    `layout(local_size_x = 8) in; ${out("uint")} shared uint s[8];
    uint neighbour(uint x, uint count, out uint own) { uint i = gl_LocalInvocationIndex;
      s[i] = x; barrier(); own = x; uint result = s[(i + 1) % count]; barrier();
      for (int k = 0; k < 3; k++) { if (k == 1 && i == 0) return result + 100; }
      return result; }
    void main() { uint i = gl_LocalInvocationIndex, own, x = i;
      if (i >= 6 || gl_WorkGroupID.x == 1) return;
      x = neighbour(x, 6, own);
      for (uint k = 0; k < i; k++) { if (k == 1) continue; barrier(); if (k == 3) break; x += 10; }
      if (i % 2 == 0) { barrier(); x += 1000; } else { x += 2000; barrier(); }
      switch (i) { case 1: barrier(); x += 1; case 2: x += 2; break; case 3: barrier(); return; }
      do { barrier(); own += 2; } while (own < 4);
      o[i] += x + 10000 * own; }`,
    [41101, 52015, 41015, 0, 61025, 72020, 0, 0],
    { dispatch: [2] },
  ),
  "a barrier in a loop whose length is in memory": shader(
    `layout(local_size_x = 4) in; ${out("uint")} shared uint left;
    void main() { if (gl_LocalInvocationIndex == 0) left = 3; barrier();
      while (left > 0) { barrier(); if (gl_LocalInvocationIndex == 0) left--; o[gl_LocalInvocationIndex]++; barrier(); } }`,
    [3, 3, 3, 3],
  ),
};
