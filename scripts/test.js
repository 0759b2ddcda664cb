// `npm test`: installs what is missing, and runs every check. `npm test -- lint browser` runs only those stages.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { installTestTools } from "./browsers.js";
import { installBuildTools, installPackages } from "./setup.js";
import { fail, output, root, run } from "./shell.js";

/** @type {Record<string, () => void>} */
const STAGES = {
  // First, because the type checker reads the declarations that the build writes.
  build() {
    run("trunk", "build", "--release", "--locked");
  },
  lint() {
    if (!output("cargo", "fmt", "--version") || !output("cargo", "clippy", "--version")) {
      run("rustup", "component", "add", "rustfmt", "clippy");
    }
    run("cargo", "fmt", "--all", "--check");
    run("cargo", "clippy", "--workspace", "--all-targets", "--", "-D", "warnings");
    run(
      "cargo",
      "clippy",
      "--workspace",
      "--all-features",
      "--target",
      "wasm32-unknown-unknown",
      "--",
      "-D",
      "warnings",
    );
    // Each wasm file is built with other features, and code that one of them leaves unused shows only there.
    for (const crate of ["core", "compare", "kernel"]) {
      run(
        "cargo",
        "clippy",
        "-p",
        `gpu-crossover-${crate}`,
        "--target",
        "wasm32-unknown-unknown",
        "--",
        "-D",
        "warnings",
      );
    }
    run("cargo", "clippy", "--no-default-features", "--all-targets", "--", "-D", "warnings");
    run("biome", "ci", "--error-on-warnings");
    run("tsc", "--project", ".");
    run("tsc", "--project", "scripts");
    run("tsc", "--project", "tests/released");
    if (existsSync(join(root, "bench"))) {
      installPackages("bench");
      run("npm", "run", "check", "--prefix", "bench");
    }
  },
  native() {
    run("cargo", "test", "--workspace");
  },
  browser: () => runNodeTests("tests/browser"),
  packages: () => runNodeTests("tests/packages"),
};

/** @param {string} folder */
function runNodeTests(folder) {
  const files = readdirSync(join(root, folder)).filter((file) => file.endsWith(".test.js"));
  // One file at a time: software adapters take every core.
  run("node", "--test", "--test-concurrency=1", "--test-reporter=spec", ...files.map((file) => `${folder}/${file}`));
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(STAGES);
const unknown = chosen.find((name) => !Object.hasOwn(STAGES, name));
if (unknown) fail(`There is no stage "${unknown}". The stages are ${Object.keys(STAGES).join(", ")}.`);

installBuildTools();
installTestTools();
for (const name of chosen) STAGES[name]();
