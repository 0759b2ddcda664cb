// Every policy that a profile can name. These names are stored by users, so none may go.
import { assert, assertEqual, callsOf, seeded, withDevice } from "./harness.js";
import { checkProduct, checkSort } from "./oracle.js";

export const SORTS = [
  "masks-14",
  "masks-14-x8",
  "masks-21",
  "arrival-14",
  "arrival-16",
  "arrival-16-long",
  "nibbles-9",
  "nibbles-13-x8",
];
export const TILES = [
  "128x128x16-8x16",
  "128x128x8-8x8",
  "64x64x16-8x8",
  "64x64x16-4x8",
  "64x64x8-4x4",
  "32x32x16-4x4",
  "32x32x32-4x4",
  "32x32x8-4x4",
  "32x32x4-4x4-direct",
  "64x64x4-8x4-direct",
];

export function withPolicies(policies, body) {
  const profile = { version: 1, adapter: "", sort: "masks-14", matmul: "64x64x8-4x4", units: 1, ...policies };
  return withDevice({ profile }, (device) => {
    assertEqual(
      [device.profile.sort, device.profile.matmul, device.info.portableReason],
      [profile.sort, profile.matmul, undefined],
    );
    return body(device);
  });
}

const sortCase = (sort) => () =>
  withPolicies({ sort }, async (device) => {
    const [random, tile] = [seeded(1), 256 * sort.split("-")[1]];
    const edges = sort.endsWith("long") ? [70_000] : [tile, 3 * tile];
    for (let i = 0; i < 6; i++) await checkSort(device, random, random.near(edges), { algorithm: "radix" });
  });

const tileCase = (matmul) => () =>
  withPolicies({ matmul }, async (device) => {
    // On a GPU one unit wide, a shape that nearly fills the largest tile gets that tile.
    const odd = { alpha: 1, transposeA: true, transposeB: true, padded: false, batch: undefined };
    const shaders = await callsOf(GPUDevice.prototype, "createShaderModule", () =>
      checkProduct(device, seeded(1), [511, 256, 255], odd),
    );
    // A self-check may compile its own shaders first.
    const product = shaders.findLast(({ code }) => code.includes("const THREAD_M ="));
    assert(product, "no register-tiled product was compiled");
    const [m, n, k, threadM, threadN] = ["TILE_M", "TILE_N", "TILE_K", "THREAD_M", "THREAD_N"].map(
      (name) => new RegExp(`const ${name} = (\\d+)u;`).exec(product.code)?.[1],
    );
    const used = `${m}x${n}x${k}-${threadM}x${threadN}${product.code.includes("var<workgroup>") ? "" : "-direct"}`;
    assert(used === matmul, `the tile ${used} was used`);
  });

export const cases = {
  ...Object.fromEntries(SORTS.map((sort) => [`the sort ${sort}`, sortCase(sort)])),
  ...Object.fromEntries(TILES.map((tile) => [`the tile ${tile}`, tileCase(tile)])),
};
