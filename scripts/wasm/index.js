// Turns what wasm-bindgen wrote for each crate into the wasm files of dist/, and the glue that "#wasm/<crate>" names.
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { root, run } from "../shell.js";
import { silenceChecks } from "./checks.js";
import { numberImports, replaceLoader, replaceLoaderTypes } from "./glue.js";
import { orderForGzip } from "./order.js";
import { shield } from "./shield.js";
import { split } from "./split.js";
import { capture, parse, print } from "./text.js";

/**
 * @typedef {object} Crate
 * @property {string} file
 * @property {boolean} [computes] it drives WebGPU, has a CPU side, and counts towards a budget
 * @property {boolean} [terse] a failed check traps with no message
 * @property {import("./split.js").Later & { file: string }} [later]
 */

/** @type {Record<string, Crate>} */
const CRATES = {
  core: {
    file: "gpu-crossover",
    computes: true,
    // Task graphs, custom kernels, plain loops and the tuner. Whatever reaches them awaits `loadLaterPart` first.
    later: {
      file: "gpu-crossover-graph",
      exports: /^(__wbg_)?core(plan|kernel|output|loop)_|^coredevice_(plan|kernel|parallel|tune)$/,
      pointers:
        /^gpu_crossover::(graph|kernel|loops|tuner|engine::statuses|web::library::(plan|kernel|loops|webgl|device::CoreDevice::tune))::/,
    },
  },
  compare: {
    file: "gpu-crossover-compare",
    computes: true,
    terse: true,
    // What chooses a sweep's sizes and draws its answers, the race of a custom job, and what only 64-bit keys need.
    later: {
      file: "gpu-crossover-sweep",
      exports: /^(sweep|raceCustom)$/,
      pointers:
        /^gpu_crossover::(web::compare::(sweep|sweep_on|custom|report::write_sweep)|compare::(sweeping|reach|verdict|jobs::wide_sort))::/,
    },
  },
  files: { file: "gpu-crossover-files" },
  kernel: { file: "gpu-crossover-kernel" },
  loops: { file: "gpu-crossover-loops" },
};

// LLVM has already optimised for speed. This pass only shrinks, and inlining no more gzips best.
const SHRINK = ["-Oz", "--one-caller-inline-max-function-size=30", "--low-memory-unused", "--strip-producers"];
// Safari refuses a file that holds relaxed SIMD, so a CPU side comes with and without it. The two share their glue.
const WITHOUT_RELAXED_SIMD = ["--remove-relaxed-simd", "--dce", "--vacuum"];

const cache = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "wasm-opt");
const scripts = readdirSync(join(root, "scripts/wasm")).map((file) => readFileSync(join(root, "scripts/wasm", file)));

/** @param {string} staging Trunk's folder */
export function finishWasm(staging) {
  mkdirSync(cache, { recursive: true });
  for (const [name, crate] of Object.entries(CRATES)) {
    const [wasm, glue, types] = ["_bg.wasm", ".js", ".d.ts"].map((end) => {
      const path = join(staging, `gpu-crossover-${name}${end}`);
      const bytes = readFileSync(path);
      rmSync(path);
      return bytes;
    });
    // Binaryen is slow, so its results are kept.
    const build = createHash("sha256")
      .update(Buffer.concat([...scripts, wasm, glue]))
      .digest("hex")
      .slice(0, 16);
    const kept = join(cache, build);
    if (!existsSync(join(kept, "glue.js"))) finish(crate, wasm, glue.toString(), build, kept);

    cpSync(join(kept, "dist"), staging, { recursive: true });
    cpSync(join(kept, "glue.js"), join(root, `target/glue/${name}.js`));
    writeFileSync(join(root, `target/glue/${name}.d.ts`), replaceLoaderTypes(types.toString()));
  }
}

/**
 * Writes the wasm files in `folder`/dist, and last of all `folder`/glue.js.
 * @param {Crate} crate
 * @param {Buffer} wasm
 * @param {string} glue
 * @param {string} build
 * @param {string} folder
 */
function finish({ file, computes, terse, later }, wasm, glue, build, folder) {
  mkdirSync(join(folder, "dist"), { recursive: true });
  const path = (/** @type {string} */ name) => join(folder, `dist/${name}_bg.wasm`);
  const scratch = mkdtempSync(join(folder, "scratch-"));
  const [raw, text] = [join(scratch, "raw.wasm"), join(scratch, "module.wat")];
  writeFileSync(raw, wasm);

  if (computes) {
    run("wasm-dis", raw, "-o", text);
    const source = readFileSync(text, "utf8");
    const features = capture(source, /;; features section: (.*)/)
      .split(", ")
      .map((name) => `--enable-${name}`);
    /** @type {(fields: string[], name: string) => void} */
    const write = (fields, name) => {
      writeFileSync(text, print(orderForGzip(fields)));
      run("wasm-opt", text, ...features, ...SHRINK, "-o", path(name));
    };
    const [whole, numbered] = numberImports(terse ? silenceChecks(parse(source)) : parse(source), glue);
    const [first, second] = later ? split(whole, later, build) : [whole, []];
    write(first, `${file}-relaxed`);
    if (later) write(second, later.file);
    run("wasm-opt", path(`${file}-relaxed`), ...features, ...WITHOUT_RELAXED_SIMD, "-o", path(file));
    glue = shield(numbered);
  } else {
    run("wasm-opt", raw, ...SHRINK, "--strip-debug", "-o", path(file));
  }
  rmSync(scratch, { recursive: true });
  writeFileSync(join(folder, "glue.js"), replaceLoader(glue));
}
