// Writes package/, which holds the library, the element and their declarations.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { installBuildTools } from "./setup.js";
import { root, run } from "./shell.js";

// `prepare` would serve for both a tarball and a git URL, but npm then warns all who install the tarball of a script.
// For a git URL npm runs only `npm install` in its clone, which this variable tells from one in a checkout.
if (process.env.npm_lifecycle_event === "postprepare" && !process.env._PACOTE_NO_PREPARE_) process.exit();

/**
 * Copies a file, and every file that it names by a relative path.
 * @param {string} from
 * @param {string} to
 * @param {Set<string>} files
 * @param {(path: string) => string} [stored] the name that a path is stored under
 */
function copyReachable(from, to, files, stored = (path) => path) {
  const present = new Set(readdirSync(from, { recursive: true, encoding: "utf8" }));
  for (const file of files) {
    cpSync(join(from, file), join(to, file));
    if (file.endsWith(".wasm")) continue;
    for (const [, path] of readFileSync(join(from, file), "utf8").matchAll(/["'](\.\.?\/[\w./-]+)["']/g)) {
      const named = join(dirname(file), stored(path));
      if (present.has(named)) files.add(named);
    }
  }
}

const [folder, declarations] = [join(root, "package"), join(root, "target/declarations")];
installBuildTools();
run("trunk", "build", "--release");
for (const stale of [folder, declarations]) rmSync(stale, { recursive: true, force: true });
mkdirSync(folder);
run(
  "tsc",
  "--project",
  ".",
  "--noEmit",
  "false",
  "--declaration",
  "--emitDeclarationOnly",
  "--stripInternal",
  "--rootDir",
  "www",
  "--outDir",
  "target/declarations",
);
copyReachable(join(root, "dist"), folder, new Set(["crossover.js", "embed.js"]));
copyReachable(declarations, folder, new Set(["crossover.d.ts", "embed.d.ts"]), (path) =>
  path.replace(/\.ts$/, ".d.ts"),
);
