import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/shell.js";
import { slow } from "../slow.js";
import { project, repository, run, target } from "./support.js";

const MANIFEST = readFileSync(join(root, "Cargo.toml"), "utf8");

const MAIN = `use gpu_crossover::{Backend, Device, DeviceOptions, Matrix};
fn main() -> gpu_crossover::Result<()> {
    pollster::block_on(async {
        let device = Device::open(DeviceOptions::default().backend(Backend::WebGpu)).await?;
        let a = Matrix::new(2, 2, &[1.0, 2.0, 3.0, 4.0][..]);
        println!("{:?}", device.sort(&[3, -1, 2], Default::default()).await?);
        println!("{:?}", device.matmul(a, a, Default::default()).await?.data);
        Ok(())
    })
}`;

async function sortsAndMultiplies(name, source) {
  // The project's profile and versions, so that its builds of the dependencies serve.
  const manifest = `[package]\nname = "${name}"\nedition = "2024"
    [dependencies]\npollster = "0.4"\ngpu-crossover = { ${source} }
    ${/^\[profile\.dev\]\n(.+\n)+/m.exec(MANIFEST)[0]}`;
  const files = { "Cargo.toml": manifest, "Cargo.lock": readFileSync(join(root, "Cargo.lock")), "src/main.rs": MAIN };
  assert.equal(await run(project(name, files), "cargo", "run"), "[-1, 2, 3]\n[7.0, 10.0, 15.0, 22.0]");
}

test("a crate outside the checkout uses the package", async () => {
  // The crate below builds it.
  await run(root, "cargo", "package", "--package", "gpu-crossover", "--allow-dirty", "--no-verify");
  const version = /^version = "(.+)"/m.exec(MANIFEST)[1];
  const unpacked = project("unpacked");
  await run(unpacked, "tar", "-xzmf", join(target, `package/gpu-crossover-${version}.crate`), "--strip-components=1");
  await sortsAndMultiplies("from-package", `path = ${JSON.stringify(unpacked)}`);
});

test("a crate outside the checkout uses a git URL", slow, async () => {
  await sortsAndMultiplies("from-git", `git = "${pathToFileURL(await repository())}"`);
});

test("the example prints the comparison", async () => {
  const printed = await run(root, "cargo", "run", "--example", "compare", "--", "sort", "1000");
  assert.match(printed, /^Sorting 1000 keys on /);
  assert.match(printed, /^cpu.* correct$/m);
  assert.match(printed, /^gpu.*resident.* correct$/m);
});
