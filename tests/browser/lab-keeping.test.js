// The lab keeps edits: across reloads, files and tabs, and whatever state storage is in.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "./support/browser.js";
import {
  choose,
  control,
  downloaded,
  editorText,
  openBlank,
  openFile,
  paste,
  press,
  runScript,
  saved,
  settled,
  shows,
  text,
  texts,
  withEmptyStorage,
} from "./support/lab.js";

const browser = useBrowser();
const session = withEmptyStorage(browser);
const KEY = "gpu-crossover-lab:blank";

const stored = (page) => page.evaluate(() => ({ ...localStorage }));
const store = (page, content) => page.evaluate((key, content) => localStorage.setItem(key, content), KEY, content);
const asksBeforeClosing = (page) =>
  page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

async function assertWaits(page) {
  assert.deepEqual(
    [await text(page, "#status"), page.workers().length],
    ["Edited text does not run by itself. Press Run.", 0],
  );
}

test("edits outlast a reload, and never run by themselves", async (t) => {
  const page = await session.open(t, "/dist/lab.html#graph");
  await paste(page, "main.js", "while (true) {} // 熱");
  await page.reload();
  assert.equal(await editorText(page), "while (true) {} // 熱");
  await choose(page, "#examples", "Blank");
  await choose(page, "#examples", "Task graph");
  await press(page, "#without-webgpu");
  await assertWaits(page);
});

test("each file keeps its undo history", async (t) => {
  const page = await openBlank(session, t);
  await paste(page, "main.js", "script");
  await paste(page, "shader.wgsl", "shader");
  await choose(page, "#examples", "Task graph");
  await choose(page, "#examples", "Blank");
  await control(page, "z");
  assert.equal(await editorText(page), "");
  await choose(page, "#files", "shader.wgsl");
  assert.equal(await editorText(page), "shader");
  await control(page, "z");
  assert.deepEqual([await editorText(page), await stored(page)], ["", {}]);
});

test("Undo all edits can be undone: by key, by button, and after a reload", async (t) => {
  const page = await openBlank(session, t);
  await paste(page, "main.js", "mine");
  for (const undo of [
    () => control(page, "z"),
    () => page.click("#event button"),
    () => page.reload().then(() => choose(page, "#copies", "Bring back")),
  ]) {
    await page.click("#reset");
    assert.equal(await editorText(page), "");
    await undo();
    assert.equal(await editorText(page), "mine");
  }
  assert.deepEqual(Object.keys(await stored(page)), [KEY]);
});

test("a download opens again, does not run, and sets aside what it replaces", async (t) => {
  const page = await openBlank(session, t);
  await paste(page, "main.js", 'log("first");');
  const { name, content } = await downloaded(page, "#download");
  const files = { "main.js": 'log("first");', "shader.wgsl": "", "shader.comp": "" };
  assert.deepEqual(JSON.parse(content), { format: "gpu-crossover-lab", version: 1, example: "blank", files });

  await runScript(page, 'log("second");');
  await choose(page, "#examples", "Blank");
  await openFile(page, name, `\uFEFF${content.replaceAll("\n", "\r\n")}`);
  await press(page, "#without-webgpu");
  assert.deepEqual([await editorText(page), await text(page, "#results")], ['log("first");', ""]);
  assert.match(await text(page, "#status"), /does not run by itself/);
  await press(page, "#event button");
  assert.equal(await editorText(page), 'log("second");');

  await openFile(page, "other.json", saved("unknown", { "main.js": 'log(files["a.txt"]);', "a.txt": "one\r\ntwo" }));
  await press(page, "#run");
  await settled(page);
  assert.equal(await text(page, "#results"), "one\ntwo");
});

test("a wrong file is refused by its cause, and changes nothing", async (t) => {
  const page = await openBlank(session, t);
  await paste(page, "main.js", "mine");
  const before = await stored(page);
  const many = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`${index}.js`, ""]));
  const wrong = [
    [" ".repeat(1_000_001), /1,000,001 bytes, and the limit is 1,000,000/],
    [[0xff, 0xfe, 0x7b, 0], /UTF-8/],
    ["log(1);", /not the JSON/],
    ["null", /"format" is not/],
    [saved("blank", { "main.js": "" }, 2), /version is 2, and this lab reads version 1/],
    [saved("blank", {}), /"main.js" is missing/],
    [saved("blank", { "main.js": 1 }), /"main.js" is not text/],
    [saved("blank", { "main.js": "", "<b>.js": "" }), /"<b>.js" is not a file name/],
    [saved("blank", { "main.js": "", ...many }), /21 files, and the limit is 20/],
  ];
  for (const [index, [content, message]] of wrong.entries()) {
    await openFile(page, `${index}.json`, content);
    assert.match(await text(page, "#refusal"), message);
  }
  await paste(page, "main.js", "x".repeat(1_000_000));
  assert.match(await text(page, "#refusal"), /not made.*the limit is 1,000,000/);
  assert.deepEqual([await editorText(page), await stored(page)], ["mine", before]);
});

for (const [state, content, why] of [
  ["damaged", '{"format": "gpu-crossover-lab", "version": 1, "files": {"main.js": "precious', /damaged/],
  ["of a later version", saved("blank", { "main.js": "precious" }, 2), /version is 2/],
]) {
  test(`stored text that is ${state} is named, offered, and never overwritten`, async (t) => {
    const page = await openBlank(session, t, (page) => store(page, content));
    assert.match(await text(page, "#event"), why);
    assert.deepEqual(await stored(page), { [KEY]: content });
    await paste(page, "main.js", "new");
    await page.reload();
    assert.equal(await editorText(page), "new");
    assert.equal((await downloaded(page, "#copies button")).content, content);
    await choose(page, "#copies", "Delete");
    assert.deepEqual(Object.keys(await stored(page)), [KEY]);
  });
}

test("full storage is reported, keeps what it had, and is tried again", async (t) => {
  const page = await openBlank(session, t);
  await paste(page, "main.js", "old");
  await page.evaluate(() => {
    for (let size = 1 << 22; size >= 1; size >>= 1) {
      try {
        localStorage.setItem("filler", (localStorage.getItem("filler") ?? "") + "x".repeat(size));
      } catch {}
    }
  });
  await paste(page, "main.js", "new and longer");
  assert.match(await text(page, "#unsaved"), /storage is full, so your edits to Blank/);
  assert.ok(await asksBeforeClosing(page));
  await press(page, "#reset");
  assert.match(await page.evaluate((key) => localStorage.getItem(key), KEY), /"old"/);
  await press(page, "#event button");

  await page.evaluate(() => localStorage.removeItem("filler"));
  assert.equal(await asksBeforeClosing(page), false);
  await page.reload();
  assert.equal(await editorText(page), "new and longer");
});

test("with storage blocked the lab works, and says that it keeps nothing", async (t) => {
  const block = () =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    });
  const page = await openBlank(session, t, (page) => page.evaluateOnNewDocument(block));
  assert.deepEqual(await runScript(page, "log(1);"), ["1"]);
  assert.match(await text(page, "#unsaved"), /storage is blocked/);
  assert.ok(await asksBeforeClosing(page));
  await press(page, "#reset");
  await press(page, "#event button");
  assert.match((await downloaded(page, "#download")).content, /log\(1\)/);
});

test("two tabs follow each other, and clearing storage loses nothing", async (t) => {
  const [one, other] = [await openBlank(session, t), await openBlank(browser, t)];
  await paste(one, "main.js", "from one");
  await shows(other, "#event", /changed in another tab/);
  await paste(other, "shader.wgsl", "from the other");
  await shows(one, "#event", /changed in another tab/);
  const { files } = JSON.parse((await downloaded(one, "#download")).content);
  assert.deepEqual([files["main.js"], files["shader.wgsl"]], ["from one", "from the other"]);
  assert.deepEqual([await text(one, "#status"), one.workers()], ["Press Run when you are ready.", []]);

  await other.evaluate(() => localStorage.clear());
  await shows(one, "#event", /Bring my edits back/);
  await press(one, "#event button");
  assert.equal(await editorText(one), "from one");
});

test("an edit that this tab never heard of is set aside", async (t) => {
  const page = await openBlank(session, t);
  // A page gets no event for its own write.
  await store(page, saved("blank", { "main.js": "theirs" }));
  await paste(page, "main.js", "mine");
  assert.match(await text(page, "#event"), /Another tab changed these files too/);
  await choose(page, "#copies", "Bring back");
  assert.deepEqual([await editorText(page), (await texts(page, "#copies li")).length], ["theirs", 1]);
  await press(page, "#event button");
  assert.equal(await editorText(page), "mine");
});
