export const range = (length, item = (i) => i) => Array.from({ length }, (_, i) => item(i));
export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** A shader whose output is `o`, and the numbers that GLSL's rules say it gives. */
export const shader = (source, expected, { version = "450", bindings = {}, dispatch = [1] } = {}) => ({
  glsl: `#version ${version}\n${source}`,
  expected: expected.flat(2).map(Number),
  bindings,
  dispatch,
});

export const out = (type) => `layout(std430, binding = 0) buffer Out { ${type} o[]; };`;

/** `put(x)` appends a number, a boolean or a vector to the output. `one` is 1, which no compiler can know. */
export const puts = (globals, body, expected, options = {}) =>
  shader(
    `${out("float")}
    layout(binding = 9) uniform Unknown { int one; };
    int written = 0;
    void put(float x) { o[written++] = x; }
    void put(bool x) { put(x ? 1.0 : 0.0); }
    void put(vec2 v) { put(v.x); put(v.y); }
    void put(vec3 v) { put(v.xy); put(v.z); }
    void put(vec4 v) { put(v.xyz); put(v.w); }
    ${globals}
    void main() { ${body} }`,
    expected,
    { ...options, bindings: { one: 1, ...options.bindings } },
  );
