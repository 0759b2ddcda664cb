// A post may give the element colours, and not say whether they are light or dark.

/** Below this lightness, white text has more contrast than black. */
const DARK = 0.57;

/**
 * Gives `shell` the scheme that suits those colours, now and whenever they change.
 * theme.css puts them in two of its properties that draw nothing, as `oklab(…)` and in transition.
 */
export function followColours(shell: HTMLElement): () => void {
  const follow = (): void => {
    const style = getComputedStyle(shell);
    const isGiven = (name: string): boolean => style.getPropertyValue(`--gpu-crossover-${name}`) !== "";
    const [paper, ink] = [style.outlineColor, style.textDecorationColor].map((colour) => {
      const [lightness, , , alpha = 1] = colour.slice(6, -1).split(/[ /]+/).map(Number);
      return { isDark: lightness < DARK, isClear: alpha < 0.5 };
    });
    const isDark = paper.isClear ? !ink.isDark : paper.isDark;
    shell.dataset.scheme = isGiven("background") || isGiven("text") ? (isDark ? "dark" : "light") : "";
    shell.classList.toggle("clear", isGiven("background") && paper.isClear);
  };
  shell.ontransitionend = follow;
  return follow;
}
