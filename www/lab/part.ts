/** An element that lab.html is known to have. */
export const part = <E extends HTMLElement>(selector: string): E => document.querySelector(selector) as E;
