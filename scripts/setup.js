// Installs what a build needs and is missing, from package registries only.
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { attempt, cargoBin, fail, output, root, run, which } from "./shell.js";

const TRUNK = "0.21.14";
const WASM_TARGET = "wasm32-unknown-unknown";

export function installBuildTools() {
  if (!which("cargo")) fail("Rust is missing. Install it from https://rustup.rs and try again.");
  if (!existsSync(output("rustc", "--print", "target-libdir", "--target", WASM_TARGET))) {
    run("rustup", "target", "add", WASM_TARGET);
  }
  installPackages(".");
  installTrunk();
  installWasmBindgen();
}

export function installLinters() {
  if (!output("cargo", "fmt", "--version") || !output("cargo", "clippy", "--version")) {
    run("rustup", "component", "add", "rustfmt", "clippy");
  }
  installPackages("bench");
}

/** @param {string} folder holds a package-lock.json */
function installPackages(folder) {
  /** @param {string} file */
  const changed = (file) => statSync(join(root, folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed("node_modules/.package-lock.json") < changed("package-lock.json")) run("npm", "ci", "--prefix", folder);
}

function installTrunk() {
  const version = output("trunk", "--version").replace("trunk ", "");
  if (version.localeCompare(TRUNK, "en", { numeric: true }) >= 0) return;
  if (!installPrebuiltTrunk()) run("cargo", "install", "trunk", "--version", TRUNK, "--locked", "--force");
}

/** conda-forge's build takes seconds, where compiling takes many minutes. */
function installPrebuiltTrunk() {
  if (!which("micromamba")) return false;
  const scratch = mkdtempSync(join(tmpdir(), "trunk-"));
  const prefix = join(scratch, "env");
  const built = join(prefix, "bin", "trunk");
  if (
    attempt("micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", `trunk=${TRUNK}`) &&
    existsSync(built)
  ) {
    mkdirSync(cargoBin, { recursive: true });
    copyFileSync(built, join(cargoBin, "trunk"));
  }
  rmSync(scratch, { recursive: true });
  return output("trunk", "--version") === `trunk ${TRUNK}`;
}

/** The tool's version must equal the crate's. */
function installWasmBindgen() {
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(readFileSync(join(root, "Cargo.lock"), "utf8"))?.[1];
  if (!version) fail("Cargo.lock does not list wasm-bindgen.");
  if (output("wasm-bindgen", "--version").split(" ")[1] === version) return;
  // It runs for a second a build, so compiling it quickly matters more than its speed. Its default feature is TLS.
  const quick = ["--no-default-features", "--config", "profile.release.opt-level=0"];
  run("cargo", "install", "wasm-bindgen-cli", "--version", version, "--bin", "wasm-bindgen", "--force", ...quick);
}
