// biome-ignore-all lint/performance/useDomNodeTextContent: the tests ask what a reader can see
import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import axe from "axe-core";

/** A selector for something in the element's shadow root. */
export const inside = (selector) => `gpu-crossover >>> ${selector}`;

export const textOf = (page, selector) => page.$eval(inside(selector), (found) => found.innerText);

/** Opens a page that holds `markup` and the embed's script. */
export async function openEmbed(session, t, markup, prepare = undefined) {
  session.server.routes["/post.html"] = { body: post(`<script type="module" src="/dist/embed.js"></script>${markup}`) };
  return session.open(t, "/post.html", prepare);
}

export const post = (content, head = "") =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>A post</title>${head}<main><h1>A post</h1>${content}</main>`;

/** Calls one of the element's methods, and gives its result, or the name, code and message of its error. */
export const call = (page, method) =>
  page.$eval(
    "gpu-crossover",
    (element, name) => element[name]().catch(({ name, code, message }) => ({ name, code, message })),
    method,
  );

export async function press(page, label) {
  await shows(page, label, "button, summary");
  await page.locator(inside(`:is(button, summary)::-p-text(${JSON.stringify(label)})`)).click();
}

/** Waits until the element, or the part of it named by `selector`, shows `text`. */
export async function shows(page, text, selector = ".card") {
  const seen = (wanted, part) =>
    [...(document.querySelector("gpu-crossover")?.shadowRoot?.querySelectorAll(part) ?? [])].some((each) =>
      each.innerText.includes(wanted),
    );
  await page.waitForFunction(seen, { polling: 50 }, text, selector).catch(async () => {
    assert.fail(`"${text}" never came. The element shows:\n${await textOf(page, ".card")}`);
  });
}

export const idle = (page) =>
  page.waitForFunction(
    () => {
      const root = document.querySelector("gpu-crossover")?.shadowRoot;
      return root?.querySelector(".race") && root.querySelector(".running").hidden;
    },
    { polling: 50 },
  );

/** Gives a file to the input that `selector` names. */
export async function choose(t, page, selector, name, content) {
  const folder = await mkdtemp(join(tmpdir(), "gpu-crossover-"));
  t.after(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, name), content);
  await (await page.$(inside(selector))).uploadFile(join(folder, name));
}

/** Presses a button, and gives the bytes that it offers as a download. */
export async function downloaded(page, label) {
  await page.evaluate(() => {
    window.offered = new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = function () {
        resolve(this.href);
      };
    });
  });
  await press(page, label);
  return Buffer.from(
    await page.evaluate(async () => [...new Uint8Array(await (await fetch(await window.offered)).arrayBuffer())]),
  );
}

/** Gives what `action` puts on the clipboard. */
export async function copied(page, action) {
  await page.evaluate(() => {
    window.copied = new Promise((resolve) => {
      navigator.clipboard.writeText = async (text) => resolve(text);
    });
  });
  await action();
  return page.evaluate(() => window.copied);
}

/** Serves a worker with `patch`, a function, run first, until the test ends or the returned function is called. */
export async function patchWorker(session, t, patch, file = "worker.js") {
  const script = await readFile(new URL(`../../../dist/${file}`, import.meta.url), "utf8");
  return override(session, t, `/dist/${file}`, { body: `(${patch})();${script}` });
}

export function override(session, t, path, route) {
  const restore = () => delete session.server.routes[path];
  session.server.routes[path] = route;
  t.after(restore);
  return restore;
}

export const fixture = (name) => readFile(new URL(`../../fixtures/${name}`, import.meta.url), "utf8");

export const SMALL_PRODUCT = '<gpu-crossover job="matmul" size="16"></gpu-crossover>';

export const FULL_PRODUCT = '<gpu-crossover job="matmul" size="16" view="full"></gpu-crossover>';

export function assertAllCorrect(report, gpuRows) {
  assert.ok(report.results, JSON.stringify(report));
  assert.deepEqual(
    report.results.filter((result) => !result.correct),
    [],
  );
  assert.equal(report.results.filter((result) => result.on === "gpu").length, gpuRows);
}

/** Puppeteer's own waiting does not notice changes inside a shadow root. */
export const appears = (page, selector) =>
  page.waitForFunction(
    (part) => document.querySelector("gpu-crossover")?.shadowRoot?.querySelector(part),
    { polling: 50 },
    selector,
  );

export const OPENER = ".toolbar [type=file]";

/** Presses a button of the main page that is outside the element. */
export const pressOnPage = (page, label) => page.locator(`button::-p-text(${label})`).click();

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const violations = await page.evaluate(async () =>
    (await window.axe.run()).violations.map(
      ({ id, nodes }) => `${id}: ${nodes.map((node) => node.html.slice(0, 120))}`,
    ),
  );
  assert.deepEqual(violations, []);
}

/** The text of the results fixture, once `change` has had its JSON. */
export async function savedResults(change = () => {}) {
  const file = JSON.parse(await fixture("results-v1.json"));
  change(file);
  return JSON.stringify(file);
}

/** Makes a file of `savedResults` one of products. */
export function asProducts({ report, sweeps }) {
  for (const each of [report, ...sweeps.flatMap(({ reports }) => reports)]) {
    const size = Math.sqrt(each.size);
    Object.assign(each, { job: "matmul", size, sides: { m: size, n: size, k: size } });
  }
  for (const sweep of sweeps) sweep.job = "matmul";
}
