// The script of embed.html, which an <iframe> shows.
import { mount } from "./mount.ts";

const { element } = mount();

// A fold opens below the frame's edge. `scrollIntoView` would move the post as well.
element.shadowRoot?.addEventListener(
  "toggle",
  ({ target }) => {
    if (!(target instanceof HTMLDetailsElement && target.name && target.open)) return;
    const reveal = new ResizeObserver(() => scrollBy(0, target.getBoundingClientRect().top - 44));
    // What it holds may still be on its way.
    reveal.observe(target);
    for (const type of ["pointerdown", "keydown", "wheel"])
      addEventListener(type, () => reveal.disconnect(), { once: true });
  },
  true,
);
