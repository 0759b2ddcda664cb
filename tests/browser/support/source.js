import { build } from "esbuild";
import { root } from "../../../scripts/shell.js";

/** Everything that these modules of www/ export. */
export async function importSource(...modules) {
  const contents = modules.map((name) => `export * from "./www/${name}.ts";`).join("\n");
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    format: "esm",
    write: false,
  });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`);
}
