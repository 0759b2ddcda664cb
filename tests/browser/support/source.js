import { build } from "esbuild";
import { root } from "../../../scripts/shell.js";

/** The text of one module with everything that these modules of www/ export. */
export async function bundleSource(...modules) {
  const contents = modules.map((name) => `export * from "./www/${name}.ts";`).join("\n");
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    format: "esm",
    write: false,
  });
  return outputFiles[0].text;
}

/** The same, imported. */
export async function importSource(...modules) {
  return import(`data:text/javascript;base64,${Buffer.from(await bundleSource(...modules)).toString("base64")}`);
}
