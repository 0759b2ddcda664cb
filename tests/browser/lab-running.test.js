// Scripts in the lab: stopping them, what they show, and where their mistakes are marked.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { useBrowser } from "./support/browser.js";
import { openBlank, paste, press, run, runScript, shows, start, text, texts, withEmptyStorage } from "./support/lab.js";

const MARKED = ".cm-line:has(.cm-lintRange-error, .cm-lintPoint-error)";
const shader = (statement) => `
  @group(0) @binding(0) var<storage, read_write> out: array<f32>;
  @compute @workgroup_size(1) fn main() {
    ${statement}
  }`;
const [GOOD, BAD] = [shader("out[0] += 1.0;"), shader("out[0] = oops; // here")];
const OUTPUT = `output: { name: "out", length: 1 }`;
const execute = (wgsl) => `(await device.kernel({ wgsl: ${wgsl}, ${OUTPUT} })).setDispatch([1]).execute();`;

/** Each has its mistake on the line that says "here". */
const MISTAKES = {
  "an inline shader": `const wgsl = \`${BAD}\`;\nawait ${execute("wgsl")}`,
  "an interpolated shader": `const [top, name] = ["\\n\\n", "oops"];
    await ${execute(`\`\${top}${BAD.replace("oops", `\${name}`)}\``)}`,
  "a shader joined from lines": `const wgsl = ${JSON.stringify(BAD.split("\n"), null, 1)}.join("\\n");
    ${execute("wgsl")}`,
  "the second shader of a plan": `const out = new Float32Array(1);
    const task = (wgsl) => ({ op: "kernel", bundle: { wgsl, ${OUTPUT} }, dispatch: [1], bindings: { out } });
    const graph = new TaskGraph("g").transferToDevice("first", out).task("a", task(\`${GOOD}\`));
    await device.plan(graph.task("b", task(\`${BAD}\`)).snapshot());`,
  "a replaced shader": `const kernel = await device.kernel({ wgsl: \`${GOOD}\`, ${OUTPUT} });
    kernel.setBundle({ wgsl: \`${BAD}\`, ${OUTPUT} }).setDispatch([1]).execute();`,
  "a fragment shader on the script's own device": `const cpu = await openDevice({ backend: "cpu" });
    const kernel = await cpu.kernel({ ${OUTPUT}, webgl: \`
      void main() {
        gl_FragColor = oops; // here
      }\` });
    await kernel.execute();`,
  "a workgroup past the limit": `await ${execute(`\`${GOOD.replace("(1) fn main() {", "(4000) fn main() { // here")}\``)}`,
  "a call that nobody awaited": `log(1);\ndevice.sort("keys"); // here\nlog(2);`,
  "a destroyed array": `const array = device.upload(new Float32Array(1));\narray.destroy();\narray.read(); // here`,
  "a batch's callback": `device.batch(() => {\n  nothing(); // here\n});`,
  "a wrong binding": `const kernel = await device.kernel({ wgsl: files["shader.wgsl"], ${OUTPUT} });
    kernel.setDispatch([1]).setBinding({ out: "text" }).execute(); // here`,
  "a timer": `setTimeout(() => {\n  nothing(); // here\n}, 50);`,
  "a thrown string": `log(1);\nthrow "<b>text</b>"; // here`,
  "a name declared twice": `const a = 1;\nconst a = 2; // here\nlog(a);`,
  "an unknown export": `import {\n  openDevice,\n  nothing, // here\n} from "gpu-crossover";`,
  "an unknown module": `log(1);\nimport "three"; // here`,
};
/** Those whose place comes from the browser's stack traces or messages. */
const IN_EACH_BROWSER = /inline|nobody|timer|twice/;

for (const kind of ["chromium", "firefox"]) {
  describe(kind, () => {
    const session = withEmptyStorage(useBrowser(kind));

    test("each mistake is marked in its file, at its line", async (t) => {
      const page = await openBlank(session, t);
      // Firefox logs a worker's unhandled rejection even after preventDefault.
      if (kind === "firefox") page.removeAllListeners("pageerror");
      await paste(page, "shader.wgsl", GOOD);
      for (const [name, script] of Object.entries(MISTAKES)) {
        if (kind === "firefox" && !IN_EACH_BROWSER.test(name)) continue;
        await start(page, script);
        await shows(page, "#status", /^Failed/);
        const lines = script.split("\n");
        const line = lines.findIndex((each) => each.includes("// here"));
        assert.match(await text(page, "#problem"), new RegExp(`^main.js:${line + 1}: `), name);
        assert.deepEqual(await texts(page, MARKED), [lines[line]], name);
      }
      await paste(page, "shader.wgsl", BAD);
      await runScript(page, `await ${execute(`"const A = 1;\\n\\n" + files["shader.wgsl"]`)}`);
      assert.match(await text(page, "#problem"), /^shader.wgsl:4: .*line 4, column 14/);
    });

    test("Stop ends a busy loop, a flood and a frame loop", async (t) => {
      const page = await openBlank(session, t);
      // The browser frees a lock only when its holder has really ended.
      const hold = `await new Promise((held) => navigator.locks.request("run", () => new Promise(held)));`;
      for (const [loop, status] of [
        [`log("going"); while (true) {}`, /^Running…$/],
        [`while (true) console.log("going");`, /^Running…$/],
        [`(function frame() { log("going"); requestAnimationFrame(frame); })();`, /timers or calls go on/],
      ]) {
        await start(page, hold + loop);
        await shows(page, "#results", /going/);
        await shows(page, "#status", status);
        await page.click("#stop");
        const shown = await text(page, "#results");
        await page.evaluate(() => navigator.locks.request("run", () => {}));
        assert.deepEqual([await text(page, "#status"), await text(page, "#results")], ["Stopped.", shown]);
      }
    });

    test("a long queue reaches the GPU in short pieces, and in order", async (t) => {
      const page = await openBlank(session, t);
      const lines = await runScript(
        page,
        `const kernel = await device.kernel({ wgsl: \`${GOOD}\`, ${OUTPUT} });
        const out = device.upload(new Float32Array(1));
        const held = device.gpuDevice.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ });
        kernel.setDispatch([1]).setBinding({ out }).execute(100);
        held.mapAsync(GPUMapMode.READ);
        log(held.mapState);
        const [first, numbers] = [out.read(), new Float32Array([1000])];
        out.write(numbers);
        numbers.fill(0);
        kernel.execute(5);
        const second = out.read();
        out.destroy();
        console.log(await first, await second, held.mapState);`,
      );
      assert.deepEqual(lines, ["unmapped", "100 1005 mapped"]);
    });

    test("the comparison's workers are started by the page", async (t) => {
      const page = await openBlank(session, t);
      await press(page, "#without-webgpu");
      const lines = await runScript(
        page,
        `self.Worker = undefined;
        const { compare } = await import("gpu-crossover");
        const { results, skipped } = await compare({ job: "sort", size: 1000 });
        log(results.every(({ on, correct }) => on === "cpu" && correct));
        log(skipped.filter(({ reason }) => /worker/i.test(reason)));`,
      );
      assert.deepEqual(lines, ["true", "[]"]);
    });
  });
}

describe("a run", () => {
  const browser = useBrowser();
  const session = withEmptyStorage(browser);

  test("the console and objects are shown, as text", async (t) => {
    const lines = await runScript(
      await openBlank(session, t),
      `const loop = { list: [1, "a"] };
      loop.self = loop;
      log(loop);
      console.log("%d <b>keys</b>", 2, new Map([[1n, null]]), new Float32Array([1, 2]));
      console.error(new RangeError("far"));
      log(new Uint32Array(5000).subarray(0, 1001).fill(7, 999));
      log(1, 2, new TaskGraph("g"));`,
    );
    assert.deepEqual(lines, [
      "<ref *1> { list: [ 1, 'a' ], self: [Circular *1] }",
      "2 <b>keys</b> Map(1) { 1n => null } 1,2",
      "RangeError: far",
      `${"0,".repeat(999)}7,… 1 more items`,
      "1 2 TaskGraph {}",
    ]);
  });

  test("a long output keeps its start and its end, and counts the rest", async (t) => {
    const lines = await runScript(await openBlank(session, t), "for (let i = 0; i < 5000; i++) log(i);");
    assert.deepEqual([...lines.slice(999, 1002), lines.at(-1)], ["999", "… 3,900 left out …", "4900", "4999"]);
  });

  test("every uncaught error is shown once, and the run goes on", async (t) => {
    const page = await openBlank(session, t);
    const lines = await runScript(
      page,
      `Promise.reject(new Error("one"));
      for (const ms of [10, 20]) setTimeout(() => { throw new Error("two"); }, ms);
      setTimeout(() => log("still here"), 30);`,
    );
    assert.deepEqual(await texts(page, "#problem p"), ["main.js:1: one", "main.js:2: two"]);
    assert.deepEqual([lines, (await texts(page, MARKED)).length], [["still here"], 2]);
  });

  test("lab.run gives what can be copied, and rejects with what was thrown", async (t) => {
    const page = await openBlank(session, t);
    await paste(page, "main.js", "export default () => ({ list: [1, function named() {}] });");
    assert.deepEqual(await run(page, "blank"), { list: [1, "[Function: named]"] });
    await paste(page, "main.js", "export default ({ device }) => device.sort(1);");
    const failure = await page.evaluate(() => lab.run("blank").catch(({ name, code }) => [name, code]));
    assert.deepEqual(failure, ["CrossoverError", "invalid-argument"]);
  });

  test("a long WebGL run is waited for as it goes", async (t) => {
    const lines = await runScript(
      await openBlank(session, t),
      `const { prototype } = WebGL2RenderingContext;
      const { readPixels } = prototype;
      let waits = 0;
      prototype.readPixels = function (...args) { waits++; readPixels.apply(this, args); };
      const webgl = "uniform highp sampler2D before; void main() { gl_FragColor = texture2D(before, vec2(0.5)) + 1.0; }";
      const kernel = await (await openDevice({ backend: "cpu" })).kernel({ webgl, feedback: "before", ${OUTPUT} });
      kernel.setBinding({ before: [0] }).execute(100);
      console.log(waits >= 3, await kernel.getOutput());`,
    );
    assert.deepEqual(lines, ["true 100"]);
  });

  test("a worker that does not load is reported", async (t) => {
    browser.server.routes["/dist/lab-worker.js"] = { status: 404, body: "" };
    t.after(() => delete browser.server.routes["/dist/lab-worker.js"]);
    const page = await openBlank(session, t);
    await runScript(page, "log(1);");
    assert.match(await text(page, "#problem"), /lab-worker.js did not start/);
  });
});
