// The same small app for each bundler. None has a setting but its base path.
import { wgsl } from "../browser/support/shaders.js";

/** Uses every wasm file of the library, and its workers. */
export const USE = `import { compare, openDevice, TaskGraph } from "gpu-crossover";
export async function use() {
  const device = await openDevice();
  const keys = new Float32Array([3, 1, 2]);
  const graph = new TaskGraph("sort").transferToDevice("every", keys).task("sort", { op: "sort", keys, out: keys });
  await (await device.plan(graph.transferToHost("every", keys).snapshot())).execute();
  const a = { rows: 1, cols: 3, data: await device.sort(keys) };
  const product = await device.matmul(a, a, { transposeB: true });
  const scaled = await device
    .kernel({ wgsl: ${JSON.stringify(wgsl)}, output: { name: "after", length: 3 } })
    .then((kernel) => kernel.setDispatch([1]).setBinding({ factor: 2, before: keys }).execute())
    .then((kernel) => kernel.getOutput(), (error) => error.code);
  const squares = new Int32Array(3);
  const square = await device.parallel((out) => { for (let i = 0; i < out.length; i++) out[i] = i * i; });
  await square(squares);
  const { results } = await compare({ job: "matmul", size: 16 });
  return [device.info.backend, keys, product.data, scaled, squares, results.length > 1 && results.every((it) => it.correct)].join(" ");
}`;

const MAIN = 'import "gpu-crossover/embed"; import { use } from "./use.js"; window.use = use;';
const ELEMENT = '<gpu-crossover job="matmul" size="16" max-size="4"></gpu-crossover>';
const page = (script, head = "") =>
  `<!doctype html><meta charset="utf-8"><title>App</title>${head}<script type="module" src="${script}"></script>${ELEMENT}`;

const PACKAGE = "./node_modules/gpu-crossover/package";
const imports = { "gpu-crossover": `${PACKAGE}/crossover.js`, "gpu-crossover/embed": `${PACKAGE}/embed.js` };

export const PLAIN = {
  "use.js": USE,
  "main.js": MAIN,
  "node.js": 'import "gpu-crossover/embed"; import { use } from "./use.js"; console.log(await use());',
  "index.html": page("./main.js"),
  "plain.html": page("./main.js", `<script type="importmap">${JSON.stringify({ imports })}</script>`),
  "located.js": `${MAIN} import { setFilesUrl } from "gpu-crossover/embed"; window.setFilesUrl = setFilesUrl;`,
  "esbuild/index.html": page("./located.js"),
};

export const WEBPACK = { "src/use.js": USE, "src/index.js": MAIN, "dist/index.html": page("./main.js") };

export const NEXT = {
  "next.config.js": 'export default { basePath: "/base" };',
  "app/use.js": USE,
  "app/layout.js": `import "gpu-crossover"; import "gpu-crossover/embed";
    export default function Layout({ children }) { return <html lang="en"><body>{children}</body></html>; }`,
  "app/page.js": `"use client";
    import "gpu-crossover/embed"; import { useEffect } from "react"; import { use } from "./use.js";
    export default function Page() { useEffect(() => { window.use = use; }, []); return ${ELEMENT}; }`,
};

export const ASTRO = {
  "astro.config.js": 'export default { base: "/base" };',
  "src/use.js": USE,
  "src/main.js": MAIN,
  "src/pages/index.astro": `---\nimport "gpu-crossover"; import "gpu-crossover/embed";\n---
    <meta charset="utf-8"><title>App</title>${ELEMENT}<script>import "../main.js";</script>`,
};

export const TYPED = `import "gpu-crossover/embed";
  import { type Profile, type Report, openDevice, TaskGraph } from "gpu-crossover";
  const device = await openDevice();
  export const indices: Uint32Array = await device.argsort(new Float32Array(1));
  export const times: BigInt64Array = await device.upload(new BigInt64Array(1)).read();
  export const profile: Profile = await (await device.plan(new TaskGraph("").snapshot())).execute();
  export const report: Report = await document.createElement("gpu-crossover").run();
  const first = (x: Float32Array, at: number) => x[at];
  export const found: number | undefined = await (await device.parallel(first))(new Float32Array(1), 0);
  new TaskGraph("").task("t0", first, new Float32Array(1), 0);
  // @ts-expect-error: the arguments are the function's
  new TaskGraph("").task("t0", first, 0, 0);
  // @ts-expect-error: there is no such key type
  device.sort(new Int16Array(1));`;

export const JSX = `import "gpu-crossover/embed";
  export const good = <gpu-crossover id="a" job="sort" size={256} max-size="4096" autorun ref={(it) => void it?.run()}>text</gpu-crossover>;
  // @ts-expect-error: there is no such job
  export const bad = <gpu-crossover job="shuffle" />;
  // @ts-expect-error: nor such an attribute
  export const worse = <gpu-crossover sise="1" />;`;
