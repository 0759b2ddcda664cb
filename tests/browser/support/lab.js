// Uses lab.html as a reader would.

export const text = (page, selector) => page.$eval(selector, (element) => element.textContent);
export const texts = (page, selector) => page.$$eval(selector, (all) => all.map((element) => element.textContent));
export const press = (page, selector) => page.$eval(selector, (element) => element.click());
export const run = (page, id, options) =>
  page.evaluate((id, options) => lab.run(id, options ?? undefined), id, options);

/** Polls, as a tab in the background gets no frames. */
export const shows = (page, selector, pattern) =>
  page.waitForFunction(
    (selector, source) => new RegExp(source).test(document.querySelector(selector)?.textContent),
    { polling: 20 },
    selector,
    pattern.source,
  );

export const settled = (page) => shows(page, "#status", /^(Finished|Failed)/);

/** On the blank start, which runs nothing. */
export const openBlank = (session, t, prepare) => session.open(t, "/dist/lab.html#blank", prepare);

export const choose = (page, row, label) =>
  page.$$eval(`${row} button`, (all, label) => all.find((button) => button.textContent === label).click(), label);

export const editorText = async (page) => (await texts(page, ".cm-line")).join("\n");

export async function control(page, key) {
  await page.bringToFront();
  await page.focus(".cm-content");
  await page.keyboard.down("Control");
  await page.keyboard.press(key);
  await page.keyboard.up("Control");
}

/** Replaces the text of a file. */
export async function paste(page, file, content) {
  await choose(page, "#files", file);
  await control(page, "a");
  await page.$eval(
    ".cm-content",
    (editor, content) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", content);
      editor.dispatchEvent(Object.assign(new Event("paste", { bubbles: true, cancelable: true }), { clipboardData }));
    },
    content,
  );
}

export async function start(page, script) {
  await paste(page, "main.js", script);
  await press(page, "#run");
}

/** Gives the lines that the script showed. */
export async function runScript(page, script) {
  await start(page, script);
  await settled(page);
  return texts(page, "#results p");
}

/** `content` is text, or a list of bytes. */
export async function openFile(page, name, content) {
  await page.$eval(
    "#picker",
    (picker, name, content) => {
      const chosen = new DataTransfer();
      chosen.items.add(new File([typeof content === "string" ? content : new Uint8Array(content)], name));
      picker.files = chosen.files;
      picker.dispatchEvent(new Event("change"));
    },
    name,
    content,
  );
  await shows(page, "#code", new RegExp(name.replaceAll(".", "\\.")));
}

/** The name and the text of what `button` downloads. */
export const downloaded = (page, button) =>
  page.$eval(button, async (button) => {
    const { click } = HTMLAnchorElement.prototype;
    let link;
    HTMLAnchorElement.prototype.click = function () {
      link = this;
    };
    button.click();
    HTMLAnchorElement.prototype.click = click;
    return { name: link.download, content: await (await fetch(link.href)).text() };
  });

export const saved = (example, files, version = 1) =>
  JSON.stringify({ format: "gpu-crossover-lab", version, example, files });

/** A session whose every test starts with empty storage. */
export function withEmptyStorage(session) {
  return {
    async open(t, path, prepare) {
      const page = await session.open(t, "/");
      await page.evaluate(() => localStorage.clear());
      await prepare?.(page);
      await page.goto(new URL(path, session.server.origin).href);
      return page;
    },
  };
}
