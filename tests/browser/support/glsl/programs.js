// Whole programs, in the manner of public samples.
import { out, range, shader, sum } from "./case.js";

const keys = range(64, (i) => (i * 37 + 11) % 101);
const bodies = range(6, (i) => [i, (i * i) % 5, -i, 1 + (i % 3)]);
const pull = ([x, y, z]) =>
  [x, y, z].map((own, axis) =>
    sum(bodies.map((b) => ((b[axis] - own) * b[3]) / (1 + (b[0] - x) ** 2 + (b[1] - y) ** 2 + (b[2] - z) ** 2))),
  );

export const programs = {
  "n bodies, in tiles": shader(
    `layout(local_size_x = 4) in; layout(constant_id = 0) const int TILE = 4;
    struct Body { vec3 at; float mass; };
    layout(std140, binding = 1) buffer Bodies { Body bodies[ ]; }; layout(std140, binding = 0) buffer Out { vec4 o[ ]; };
    layout(binding = 2) uniform Settings { int count; float soft; } settings; shared Body tile[TILE];
    void main() { uint me = gl_GlobalInvocationID.x, lane = gl_LocalInvocationID.x;
      if (me >= settings.count + 2) return;
      vec4 force = vec4(0.0);
      for (int base = 0; base < settings.count; base += TILE) {
        tile[lane] = base + lane < settings.count ? bodies[base + lane] : Body(vec3(0), 0);
        memoryBarrierShared(); barrier();
        for (int j = 0; j < gl_WorkGroupSize.x; j++) { vec3 d = tile[j].at - bodies[me].at; force.xyz += d * tile[j].mass / (dot(d, d) + settings.soft); }
        memoryBarrierShared(); barrier();
      }
      if (me < settings.count) o[me] = force; }`,
    bodies.map((body) => [...pull(body), 0]),
    { bindings: { bodies: bodies.flat(), count: 6, soft: 1 }, dispatch: [3] },
  ),
  "a prefix sum": shader(
    `layout(local_size_x = 64) in; ${out("uint")} layout(binding = 1) readonly buffer In { uint keys[gl_WorkGroupSize.x]; };
    shared uint s[2][gl_WorkGroupSize.x];
    void main() { const uint steps = uint(log2(gl_WorkGroupSize.x)); uint i = gl_LocalInvocationID.x;
      s[0][i] = keys[i]; barrier();
      for (uint step = 0; step < steps; step++) { uint gap = 1 << step;
        s[~step & 1][i] = s[step & 1][i] + (i >= gap ? s[step & 1][i - gap] : 0); groupMemoryBarrier(); barrier(); }
      o[i] = s[steps & 1][i]; }`,
    range(64, (i) => sum(keys.slice(0, i + 1))),
    { bindings: { keys }, version: "430 core" },
  ),
  "a histogram": shader(
    `layout(local_size_x = 8) in; ${out("uint")} layout(binding = 1) buffer In { uint keys[]; }; shared uint bins[8];
    void main() { uint lane = gl_LocalInvocationIndex; bins[lane] = 0u; barrier();
      for (uint base = gl_WorkGroupID.x * 8u; base < uint(keys.length()); base += gl_NumWorkGroups.x * 8u) {
        atomicAdd(bins[keys[base + lane] % 8u], 1u); barrier(); }
      atomicAdd(o[lane], bins[lane]); }`,
    range(8, (bin) => keys.filter((key) => key % 8 === bin).length),
    { bindings: { keys }, dispatch: [3], version: "310 es" },
  ),
  "a bitonic sort": shader(
    `layout(local_size_x_id = 1) in; ${out("int")} shared int s[gl_WorkGroupSize.x * 2];
    void order(inout int a, inout int b) { if (a > b) { int t = a; a = b; b = t; } }
    void pass(uint span, bool flips) { uint t = gl_LocalInvocationID.x, start = 2 * t / span * span, k = t % (span / 2);
      barrier(); order(s[start + k], s[start + (flips ? span - k - 1 : k + span / 2)]); }
    void main() { uint t = gl_LocalInvocationID.x * 2; s[t] = o[t]; s[t + 1] = o[t + 1];
      for (uint span = 2; span <= s.length(); span *= 2) { pass(span, true); for (uint h = span / 2; h > 1; h /= 2) pass(h, false); }
      barrier(); o[t] = s[t]; o[t + 1] = s[t + 1]; }`,
    keys.toSorted((a, b) => a - b),
    { bindings: { o: keys, local_size_x: 32 } },
  ),
  "culling into a fixed-size block": shader(
    `layout(local_size_x = 16) in; layout(constant_id = 0) const int LEVELS = 1;
    layout(binding = 0) buffer Stats { uint drawn; uint byLevel[LEVELS + 1]; } o;
    layout(binding = 1, std430) readonly buffer In { float depths[]; }; layout(binding = 2) uniform View { vec4 planes[2]; } view;
    bool visible(vec4 p) { for (int i = 0; i < view.planes.length(); i++) { if (dot(p, view.planes[i]) < 0.0) return false; } return true; }
    void main() { float z = depths[gl_GlobalInvocationID.x];
      if (visible(vec4(0, 0, z, 1))) { atomicAdd(o.drawn, 1); atomicAdd(o.byLevel[min(int(z) / 30, LEVELS)], 1); } }`,
    [
      [10, 90],
      [10, 29],
      [30, 59],
      [60, 90],
    ].map(([near, far]) => keys.filter((z) => z >= near && z <= far).length),
    { bindings: { LEVELS: 2, depths: keys, planes: [0, 0, 1, -10, 0, 0, -1, 90] }, dispatch: [4] },
  ),
  "a tiled product": shader(
    `#define TS 4
    layout(local_size_x = TS, local_size_y = TS) in; ${out("float")} layout(binding = 1) readonly buffer A { float a[]; };
    layout(push_constant) uniform Size { uint n; }; shared float left[TS][TS], right[TS][TS];
    void main() { uvec2 g = gl_GlobalInvocationID.xy, l = gl_LocalInvocationID.xy; float total = 0.;
      for (uint t = 0; t < n; t += TS) { left[l.y][l.x] = a[g.y * n + t + l.x]; right[l.y][l.x] = a[(t + l.y) * n + g.x]; barrier();
        for (int k = 0; k < TS; ++k) total += left[l.y][k] * right[k][l.x]; barrier(); }
      o[g.y * n + g.x] = total; }`,
    range(64, (i) => sum(range(8, (k) => keys[i - (i % 8) + k] * keys[k * 8 + (i % 8)]))),
    { bindings: { a: keys, n: 8 }, dispatch: [2, 2] },
  ),
};
