// An exception that crosses wasm runs no destructor, so it would leave the engine locked for good. wgpu catches almost
// none, so this rewrites wasm-bindgen's glue to catch whatever WebGPU throws. The call then gives a dud, as WebGPU itself
// does for a failure that it reports late, and the engine fails the submission.
import { fail } from "../shell.js";

const GIVE_PROMISES = ["mapAsync", "popErrorScope", "onSubmittedWorkDone"];
const METHODS = [
  ...GIVE_PROMISES,
  ...["Buffer", "BindGroup", "BindGroupLayout", "CommandEncoder"].map((kind) => `create${kind}`),
  ...["ComputePipeline", "PipelineLayout", "QuerySet", "ShaderModule"].map((kind) => `create${kind}`),
  ...["beginComputePass", "clearBuffer", "copyBufferToBuffer", "resolveQuerySet", "finish"],
  ...["setPipeline", "setBindGroup", "dispatchWorkgroups", "dispatchWorkgroupsIndirect", "end"],
  ...["pushErrorScope", "submit", "writeBuffer", "getMappedRange", "unmap", "destroy"],
];

const CATCHER = `
function caught(method, thrown) {
  // Failing to free something spoils no work.
  if (method === "destroy") return;
  noteException("the browser's " + method + " threw " + (thrown?.name ?? "an error") + ": " + (thrown?.message ?? ""));
  return ${JSON.stringify(GIVE_PROMISES)}.includes(method) ? Promise.reject(thrown) : { label: "" };
}`;

/** @param {string} glue */
export function shield(glue) {
  const missing = new Set(METHODS);
  const call = new RegExp(`(const ret = )?(arg0\\.(${METHODS.join("|")})\\(.*\\));$`, "gm");
  const shielded = glue.replace(call, (_, keepsResult, expression, method) => {
    missing.delete(method);
    const keep = keepsResult ? "ret = " : "";
    return `${keep && "let ret; "}try { ${keep}${expression}; } catch (e) { ${keep}caught("${method}", e); }`;
  });
  if (missing.size > 0)
    fail(`wasm-bindgen's glue has no call of ${[...missing].join(", ")} in the form that is expected.`);
  // First, as the end of the glue gives way to another loader.
  return `${CATCHER}\n${shielded}`;
}
