export const en = {
  wgslOf: (name: string) => `WGSL: ${name}`,
  rungs: {
    sort: {
      "gpu-bitonic": [
        "Bitonic",
        "A fixed network of compare-and-swap steps, so no thread ever branches on the data. Steps that fit in a tile run in fast workgroup memory, but every wider one reads and writes the whole array. The work grows as n log² n.",
      ],
      "gpu-radix": [
        "Radix",
        "It never compares: four passes each count one byte of the keys, and then move every key straight to its place. A workgroup orders its tile in workgroup memory first, so that it writes long runs. The work grows as n, which is why it pulls away on long arrays.",
      ],
    },
    matmul: {
      "gpu-naive": [
        "Naive",
        "One thread computes one element, reading a whole row and a whole column from device memory. That is two loads for each multiply-add, so the arithmetic units mostly wait.",
      ],
      "gpu-tiled": [
        "Tiled",
        "A workgroup copies a square of each matrix into workgroup memory, where all its threads share it. Each number fetched from device memory is now used many times. The limit becomes workgroup memory, still read twice for each multiply-add.",
      ],
      "gpu-resident": [
        "Tuned",
        "Each thread keeps a whole block of results in registers, so a few vector loads feed dozens of multiply-adds. The next tile is fetched while this one is computed. The shape of the tile is chosen for the matrices and for the GPU.",
      ],
    },
  },
};

export type LadderWords = typeof en;
