export default async function ({ device, files, log }) {
  const a = new Float32Array([2, 2, 1, 2, 3, 4]);
  const b = new Float32Array([2, 2, 5, 6, 7, 8]);
  const [rows, cols] = [a[0], b[1]];

  const glsl = files["packed.comp"];
  const output = { name: "c", length: 2 + rows * cols };
  const kernel = await device.kernel({ glsl, output });
  await kernel.setDispatch([rows, cols]).setBinding({ a, b }).execute();
  const product = (await kernel.getOutput()).join();
  log(product);

  const { wgsl, spirv } = kernel.getTranslation();
  const words = Array.from(spirv, (word) => word.toString(16).padStart(8, "0"));
  log("GLSL source", glsl);
  log("Translated to WGSL", wgsl);
  log(`SPIR-V, ${words.length} words`, words.join(" "));
  return { product, spirvWords: words.length };
}
