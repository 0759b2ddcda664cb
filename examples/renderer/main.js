import { createRenderer } from "./renderer.js";

const gpu = await (await navigator.gpu.requestAdapter()).requestDevice();
const [context, format] = [
  document.querySelector("canvas").getContext("webgpu"),
  navigator.gpu.getPreferredCanvasFormat(),
];
context.configure({ device: gpu, format });

const positions = Float32Array.from({ length: 4 * 20_000 }, () => 2 * Math.random() - 1);
const drawFrame = await createRenderer(gpu, format, positions);

requestAnimationFrame(function frame(milliseconds) {
  drawFrame(context.getCurrentTexture().createView(), milliseconds / 4000);
  requestAnimationFrame(frame);
});
