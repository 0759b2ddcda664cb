import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { describe, test } from "node:test";
import { slow } from "../slow.js";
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

const type = (page, text) => page.locator(inside(".source textarea")).fill(text);

/** The numbers of each preview within `selector`. */
const previews = (page, selector) =>
  page.$$eval(inside(`${selector} .preview`), (tables) =>
    tables.map((table) => [...table.querySelectorAll("td")].map((cell) => cell.textContent).join(" ")),
  );

async function race(page) {
  await press(page, "Run on this data");
  await shows(page, "Result:", ".outcome");
  assert.doesNotMatch(await textOf(page, "[role=log]"), /Wrong/);
  return String(await downloaded(page, "Download .csv"));
}

const WIDE_KEYS = [
  [Float64Array, ["20000001.5", "20000003.25"]],
  [BigInt64Array, ["-9007199254740993", "9007199254740993"]],
  [BigUint64Array, ["18446744073709551614", "18446744073709551615"]],
];

async function comeBackWhole(session, t, kinds) {
  const page = await openPanel(session, t, "<gpu-crossover></gpu-crossover>");
  for (const [Type, sorted] of kinds) {
    await type(page, sorted.toReversed().join("\n"));
    assert.equal(await race(page), `${sorted.join("\n")}\n`);
    await shows(page, "sorted as 64-bit");
    assert.deepEqual(await previews(page, ".outcome"), [sorted.join(" ")]);
    const npy = Uint8Array.from(await downloaded(page, "Download .npy"));
    assert.deepEqual([...new Type(npy.slice(-16).buffer)].map(String), sorted);
  }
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

  test("keys that f32 would change come back as they were", (t) =>
    comeBackWhole(session, t, slow.skip ? WIDE_KEYS.slice(1, 2) : WIDE_KEYS));
});

describe("without WebGPU", () => {
  const session = useBrowser("chromium-without-webgpu");
  const SORT = "<gpu-crossover></gpu-crossover>";

  test("64-bit keys of each type come back as they were", (t) => comeBackWhole(session, t, WIDE_KEYS));

  test("the reader picks a column of a spreadsheet's export, and hears of lost precision", async (t) => {
    const page = await openPanel(session, t, SORT);
    const text = "\ufeffScores\r\nid;<i>score</i>\r\n1;2,5\r\n2;-NaN\r\n3;-INF\r\n4;0,1234567890123456789\r\n";
    await choose(t, page, PICKER, "scores.csv", Buffer.from(text, "utf16le"));
    await shows(page, "There are 2 columns of numbers");
    await shows(page, "2 <i>score</i>");
    await (await page.$$(inside(".source select")))[1].select("1");
    await shows(page, "Precision is lost: 1 of the numbers, such as 0,1234567890123456789, were rounded to 64-bit");
    assert.equal(await race(page), "-inf\n0.12345678901234568\n2.5\nNaN\n");
  });

  test("salaries are sorted whole, and the page says how it read them", async (t) => {
    const page = await openPanel(session, t, SORT);
    await type(page, "Salary\n$52,300\n$48,950\n$61,075");
    await shows(page, '"$52,300" was read as 52300');
    assert.equal(await race(page), "48950\n52300\n61075\n");
  });

  test("a wrapped list is sorted whole, its numbers stand apart, and new data takes its report away", async (t) => {
    const page = await openPanel(session, t, SORT);
    await type(page, "12, 7, 33,\n19, 2, 8,\n5");
    await shows(page, "Pick one, or all");
    await (await page.$$(inside(".source select")))[1].select("all");
    assert.equal(await race(page), "2\n5\n7\n8\n12\n19\n33\n");
    const border = await page.$eval(inside(".outcome td"), (cell) => getComputedStyle(cell).borderLeftStyle);
    assert.equal(border, "solid");

    await shows(page, "Your data", ".front");
    await type(page, "1\n2");
    await shows(page, "Run races your CPU", ".front");
    assert.ok(await page.$eval(inside(".toolbar button"), (copier) => copier.disabled));
  });

  test("each likely reading is previewed, and nothing runs until one is chosen", async (t) => {
    const page = await openPanel(session, t, SORT);
    await type(page, "52,300\n48,950");
    await press(page, "Run on this data");
    await shows(page, "can be read in more than one way");
    assert.deepEqual(await previews(page, ".alternative"), ["52300 48950", "52.3 48.95", "52 300 48 950"]);
    assert.equal(await textOf(page, ".outcome"), "");
    await (await page.$$(inside(".alternative button")))[1].click();
    assert.equal(await race(page), "48.95\n52.3\n");

    // The page is scrolled to its end, where anything that shrank would move the button.
    const top = () => page.$eval(inside(".own .primary"), (button) => button.getBoundingClientRect().top);
    const before = await top();
    await (await page.$(inside(".source select"))).select("point");
    await shows(page, "was read as 52300");
    assert.ok(Math.abs((await top()) - before) < 2, "the button moved");
    assert.equal(await race(page), "48950\n52300\n");
  });

  test("a pandas index and header are not multiplied, unless the reader says so", async (t) => {
    const page = await openPanel(session, t, SMALL_PRODUCT);
    await type(page, ",0,1\n0,1.5,2\n1,3,4");
    await shows(page, "Column 1 was taken as the rows' labels");
    assert.equal(await race(page), "21.5,25.0\n43.0,50.0\n");
    await press(page, "can also be read in another way");
    await press(page, "Read it this way");
    await shows(page, "Read as: 2 × 3");
  });

  test("a ragged matrix does not become decimals", async (t) => {
    const page = await openPanel(session, t, SMALL_PRODUCT);
    await type(page, "1,2\n3,4\n5\n7,8");
    await press(page, "Run on this data");
    await shows(page, "Line 3 has 1 cell, where the other lines have 2", ".alternative");
    assert.equal(await textOf(page, ".outcome"), "");
  });

  test("alpha and the transposes apply, and a change to them takes the result away", async (t) => {
    const page = await openPanel(
      session,
      t,
      '<gpu-crossover job="matmul" alpha="2" beta="3" transpose-a></gpu-crossover>',
    );
    await shows(page, "Computes 2 × Aᵀ × B");
    await type(page, "1 2 3\n4 5 6");
    assert.equal(await race(page), "66.0,76.0\n90.0,104.0\n114.0,132.0\n");
    await page.$eval("gpu-crossover", (element) => element.setAttribute("transpose-b", ""));
    await shows(page, "Computes 2 × Aᵀ × Bᵀ");
    assert.equal(await textOf(page, ".outcome"), "");
    assert.equal(await race(page), "58.0,78.0\n80.0,108.0\n102.0,138.0\n");
  });

  test("no file, right or wrong, erases the typed text", async (t) => {
    const page = await openPanel(session, t, SORT);
    await type(page, "3\n1");
    await choose(t, page, PICKER, "book.xlsx", "PK\x03\x04\0\0");
    await shows(page, "book.xlsx was not used");
    assert.equal(await race(page), "1\n3\n");
    await choose(t, page, PICKER, "keys.csv", "9\n8");
    await shows(page, "keys.csv is used");
    await choose(t, page, PICKER, "notes.txt", "no numbers");
    await shows(page, "notes.txt was not used");
    assert.equal(await race(page), "8\n9\n");
    await press(page, "Use the text instead");
    assert.equal(await race(page), "1\n3\n");
  });

  test("the example is not glued into a paste, and the first click on the button counts", async (t) => {
    const page = await openPanel(session, t, SORT);
    await page.click(inside(".source textarea"));
    await page.keyboard.sendCharacter("Title\n7\n5");
    const run = await page.$(inside(".own .primary"));
    await run.hover();
    const before = await run.boundingBox();
    await page.mouse.down();
    await shows(page, "Read as: 2 keys");
    assert.deepEqual(await run.boundingBox(), before);
    await page.mouse.up();
    await shows(page, "Result:", ".outcome");
    assert.deepEqual(await previews(page, ".outcome"), ["5 7"]);
  });

  test("a result comes into view, and goes when the data or the job changes", async (t) => {
    const page = await openPanel(session, t, SORT);
    await page.setViewport({ width: 375, height: 500 });
    await press(page, "Run on this data");
    await shows(page, "Result:", ".outcome");
    const { y, height } = await (await page.$(inside(".outcome"))).boundingBox();
    assert.ok(y >= 0 && y + height <= 500, `the result spans ${y} to ${y + height}`);
    await type(page, "2");
    assert.equal(await textOf(page, ".outcome"), "");

    await race(page);
    await page.$eval("gpu-crossover", (element) => element.setAttribute("job", "matmul"));
    await shows(page, "Matrix A");
    assert.equal(await textOf(page, ".outcome"), "");
  });

  test("a run whose data changes meanwhile ends, and offers nothing", async (t) => {
    const page = await openPanel(session, t, SORT);
    await page.$eval(inside(".own"), (own) => {
      const outcome = own.querySelector(".outcome");
      const edit = new MutationObserver(() => {
        if (!outcome.firstChild) return;
        edit.disconnect();
        Object.assign(own.querySelector("textarea"), { value: "4\n2" }).dispatchEvent(new Event("input"));
      });
      edit.observe(outcome, { childList: true });
    });
    await press(page, "Run on this data");
    await shows(page, "Read as: 2 keys");
    await shows(page, "Cancelled.");
    assert.equal(await textOf(page, ".outcome"), "");
  });

  test("the readings are in Japanese too, fit a phone, and axe finds nothing in light or dark", async (t) => {
    const page = await openPanel(session, t, SMALL_PRODUCT);
    await page.setViewport({ width: 375, height: 700 });
    await choose(t, page, PICKER, "a.csv", "1,2\n3,4\n5\n7,8");
    await (await page.$$(inside(".source textarea")))[1].type(",a\n0,$1.50\n1,$2");
    await press(page, "can also be read");
    await page.$eval("gpu-crossover", (element) => element.setAttribute("lang", "ja"));
    await shows(page, "複数の読み方があります");
    assert.doesNotMatch(await textOf(page, ".own"), /\b(the|is|was|read)\b/i);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await page.addScriptTag({ url: "/node_modules/axe-core/axe.min.js" });
    for (const value of ["light", "dark"]) {
      await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
      const violations = await page.evaluate(async () =>
        (await window.axe.run("gpu-crossover")).violations.map(({ id }) => id),
      );
      assert.deepEqual(violations, [], value);
    }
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
