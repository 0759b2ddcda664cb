import { assert, assertEqual, assertRefused, intercept, withDevice } from "./harness.js";
import { isSpared, stretchDeadlines } from "./patience.js";

export const cases = {
  async "tune passes over wrong kernels, and its profile opens after a trip through JSON"() {
    stretchDeadlines();
    // Every kernel but one of each kind does nothing, which is quick and wrong. So is the one in use.
    const spoilt = [];
    function sabotage(create, module) {
      if (isSpared(module.code)) return create(module);
      spoilt.push(module.code);
      return create({ code: "@compute @workgroup_size(1) fn main() {}" });
    }
    const tuned = await intercept(GPUDevice.prototype, "createShaderModule", sabotage, () =>
      withDevice({}, async (device) => {
        const { units } = device.profile;
        const found = await device.tune();
        // Only the race of the widths takes a tile with lanes. Its failure ends that race, and harms nothing else.
        assert(
          spoilt.some((code) => /const LANES = (?!1u)/.test(code)),
          "no smaller tile was tried",
        );
        assertEqual([found.units], [units], "the width");
        await device.finish();
        return found;
      }),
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
