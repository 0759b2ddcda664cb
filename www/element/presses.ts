/**
 * Gives a function that calls `render`, but not between the press and the release of a button in `area`.
 * The press commits a field that was being typed in, and a button that moved for that would miss its click.
 */
export function betweenPresses(area: HTMLElement, render: () => void): () => void {
  let isHeld = false;
  area.onmousedown = ({ target, button }) => {
    if (button !== 0 || !(target as Element).closest("button, summary, .check, .segments")) return;
    isHeld = true;
    const release = (): void => {
      isHeld = false;
      render();
    };
    // By then the target of the click is settled.
    addEventListener("mouseup", release, { once: true, capture: true });
  };
  return () => isHeld || render();
}
