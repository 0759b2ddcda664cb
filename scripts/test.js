// `npm test`: installs what is missing, and runs every check. `npm test -- lint browser` runs only those stages.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fail, root } from "./shell.js";
import { step, steps, summarise } from "./steps.js";

const STAGES = ["build", "lint", "native", "browser", "packages"];

const clippy = (/** @type {string} */ what) => `cargo clippy ${what} -- -D warnings`;
const WASM = "--target wasm32-unknown-unknown";
/** The other crates are only ever built as wasm. */
const NATIVE = "-p gpu-crossover -p gpu-crossover-files";
/** These do not use the library. Naming them keeps the features of shared dependencies, and so their builds, the same. */
const APART = "-p gpu-crossover-files -p gpu-crossover-loops";
const RUST_LINTS = [
  "cargo fmt --all --check",
  clippy(`${NATIVE} --all-targets`),
  clippy(`${NATIVE} --all-targets --no-default-features`),
  clippy(`--workspace --all-features ${WASM}`),
  // Each wasm file is built with other features, and code that one of them leaves unused shows only there.
  ...["core", "compare", "kernel"].map((crate) => clippy(`-p gpu-crossover-${crate} ${APART} ${WASM}`)),
];
const SCRIPT_LINTS = [
  "biome ci --error-on-warnings",
  ...[".", "scripts", "tests/released"].map((project) => `tsc --project ${project}`),
  "npm run check --prefix bench",
];
// Apart, the library has the features that it has in a user's crate, so the package's tests reuse this build of wgpu.
const NATIVE_TESTS = ["cargo test --no-fail-fast", "cargo test --no-fail-fast --workspace --exclude gpu-crossover"];

const nodeTest = (/** @type {string} */ file) => `node --test --test-reporter=spec tests/${file}`;
/** These start first, so that none of them is left to run alone at the end. */
const LONGEST = ["library.test.js", "stalls.test.js", "page.test.js"];
const browserFiles = readdirSync(join(root, "tests/browser")).filter((file) => file.endsWith(".test.js"));
const BROWSER_TESTS = [...new Set([...LONGEST, ...browserFiles])].map((file) => nodeTest(`browser/${file}`));

const chosen = process.argv.length > 2 ? process.argv.slice(2) : STAGES;
const unknown = chosen.find((name) => !STAGES.includes(name));
if (unknown) fail(`There is no stage "${unknown}". The stages are ${STAGES.join(", ")}.`);

/** @type {typeof steps} */
const ifChosen = async (stage, ...rest) => (chosen.includes(stage) ? steps(stage, ...rest) : undefined);
const install = (/** @type {string} */ group) => step("set-up", `node scripts/install.js ${group}`);

const browsers = install("browsers");
if (await install("build-tools")) {
  const linters = chosen.includes("lint") && install("linters");
  const [canBrowse] = await Promise.all([checkSite(linters), checkRust(linters)]);
  // Last, because packing writes dist/ again, and because a compiler beside them would bring the page's deadlines near.
  // Two at once, as a browser spends much of its time waiting, or compiling shaders on one core.
  if (canBrowse) await ifChosen("browser", BROWSER_TESTS, 2);
  else console.log("No test that needs a browser could run.\n");
}
await browsers;
summarise();

/**
 * @param {unknown} linters resolves once they are installed
 * @returns {Promise<boolean>} whether there are a site and browsers to test it in
 */
async function checkSite(linters) {
  const isBuilt = !chosen.includes("build") || (await step("build", "trunk build --release --locked"));
  await linters;
  // The type checker reads the declarations that the build writes.
  await ifChosen("lint", SCRIPT_LINTS);
  if (!isBuilt || !(await browsers)) return false;
  await ifChosen("packages", [nodeTest("packages/npm.test.js")]);
  return true;
}

/**
 * One command at a time, as they share a folder that cargo locks.
 * @param {unknown} linters resolves once they are installed
 */
async function checkRust(linters) {
  await linters;
  await ifChosen("lint", RUST_LINTS);
  await browsers;
  await ifChosen("native", NATIVE_TESTS);
  await ifChosen("packages", [nodeTest("packages/cargo.test.js")]);
}
