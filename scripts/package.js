// npm's `prepare`: writes package/, which holds the library, the element and their declarations.
import { cpSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { installBuildTools } from "./setup.js";
import { root, run } from "./shell.js";

const { npm_command: command = "", npm_config_local_prefix: project = root } = process.env;
// npm also prepares a project when it only installs that project's own dependencies.
if (["ci", "install"].includes(command) && realpathSync(project) === realpathSync(root)) process.exit();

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
