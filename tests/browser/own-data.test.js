import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { describe, test } from "node:test";
import { useBrowser } from "./support/browser.js";
import {
  appears,
  choose,
  downloaded,
  inside,
  openEmbed,
  press,
  SMALL_PRODUCT,
  shows,
  textOf,
} from "./support/element.js";

const PICKER = ".source [type=file]";

async function openPanel(session, t, markup) {
  const page = await openEmbed(session, t, markup);
  await press(page, "Use your own data");
  await appears(page, ".source");
  return page;
}

async function race(page) {
  await press(page, "Run on this data");
  await shows(page, "Result:", ".outcome");
  assert.doesNotMatch(await textOf(page, "[role=log]"), /Wrong/);
  return String(await downloaded(page, "Download .csv"));
}

describe("with WebGPU", () => {
  const session = useBrowser();

  test("the starting example multiplies, and a product's download can be read again", async (t) => {
    const page = await openPanel(session, t, SMALL_PRODUCT);
    assert.deepEqual(
      session.server.requests.filter((path) => path.endsWith(".wasm")),
      [],
    );
    assert.equal(await race(page), "19.0,22.0\n43.0,50.0\n");
    assert.match(await textOf(page, "[role=log]"), /Your data.*GPU, round trip.*Correct/s);
    await choose(t, page, PICKER, "product.npy", await downloaded(page, "Download .npy"));
    await shows(page, "product.npy: 2 × 2");
    assert.equal(await race(page), "249.0,290.0\n565.0,658.0\n");
  });
});

describe("without WebGPU", () => {
  const session = useBrowser("chromium-without-webgpu");
  const SORT = "<gpu-crossover></gpu-crossover>";

  test("the reader picks a column of a spreadsheet's export, and hears of lost precision", async (t) => {
    const page = await openPanel(session, t, SORT);
    const text = "\ufeffScores\r\nid;<i>score</i>\r\n1;2,5\r\n2;-NaN\r\n3;-INF\r\n4;0,123456789012\r\n";
    await choose(t, page, PICKER, "scores.csv", Buffer.from(text, "utf16le"));
    await shows(page, "There are 2 columns of numbers");
    await shows(page, "2 <i>score</i>");
    await (await page.$$(inside(".source select")))[1].select("1");
    await shows(page, "Precision is lost: 1 of the numbers, such as 0.123456789012");
    assert.equal(await race(page), "-inf\n0.12345679\n2.5\nNaN\n");
  });

  test("doubtful commas are named, until the reader chooses the mark", async (t) => {
    const page = await openPanel(session, t, SORT);
    await page.locator(inside("textarea")).fill("2,5\n1,25");
    await press(page, "Run on this data");
    await shows(page, 'Line 1: "2,5" means one thing');
    await (await page.$(inside(".source select"))).select("comma");
    await shows(page, "Read as: 2 keys");
    assert.equal(await race(page), "1.25\n2.5\n");
  });

  test("shapes that do not fit are named", async (t) => {
    const page = await openPanel(session, t, SMALL_PRODUCT);
    const npy = await readFile(new URL("../../crates/files/tests/fixtures/big-f8-fortran.npy", import.meta.url));
    await choose(t, page, PICKER, "a.npy", npy);
    await shows(page, "a.npy: 2 × 3");
    await press(page, "Run on this data");
    await shows(page, "A has 3 columns and B has 2 rows");
  });

  test("a dropped file past the limit is refused unread, and the text stays", async (t) => {
    const page = await openPanel(session, t, SORT);
    const requests = session.server.requests.length;
    await page.$eval(inside(".source"), (box) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new ArrayBuffer(200_000_001)], "huge.csv"));
      box.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    });
    await shows(page, "huge.csv has 200,000,001 bytes, past the limit of 200,000,000");
    assert.deepEqual(session.server.requests.slice(requests), []);
    assert.equal(await race(page), "-1.0\n0.25\n3.5\n2000.0\n");
  });
});
