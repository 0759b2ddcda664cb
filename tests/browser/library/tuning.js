import { assert, assertEqual, assertRefused, intercept, withDevice } from "./harness.js";

export const cases = {
  async "tune passes over wrong kernels, and its profile opens after a trip through JSON"() {
    // Every kernel but one of each kind does nothing, which is quick and wrong. So is the one in use.
    function sabotage(create, module) {
      const has = (text) => module.code.includes(text);
      const isSpared = has("TRY_ARRIVAL_ORDER")
        ? has("KEYS_A_THREAD = 21u")
        : !has("const TILE_M") || has("TILE_M = 32u");
      return create(isSpared ? module : { code: "@compute @workgroup_size(1) fn main() {}" });
    }
    const tuned = await intercept(GPUDevice.prototype, "createShaderModule", sabotage, () =>
      withDevice({}, (device) => device.tune()),
    );
    assertEqual([tuned.version, tuned.sort, tuned.matmul], [1, "masks-21", "32x32x16-4x4"]);
    const profile = JSON.parse(JSON.stringify(tuned));
    await withDevice({ profile }, (device) =>
      assert(JSON.stringify(device.profile) === JSON.stringify(tuned), "another profile is in use"),
    );
  },
  "the CPU has nothing to tune": () =>
    withDevice({ backend: "cpu" }, (device) => assertRefused("unsupported", /CPU/, device.tune)),
};
