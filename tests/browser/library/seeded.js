/** A repeatable stream of choices. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  const word = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.imul(state, 0x2545f491) >>> 0;
  };
  const below = (limit) => Math.floor((word() / 2 ** 32) * limit);
  const pick = (choices) => choices[below(choices.length)];
  return { word, below, pick, coin: () => below(2) === 1, near: (edges) => Math.max(0, pick(edges) + below(3) - 1) };
}
