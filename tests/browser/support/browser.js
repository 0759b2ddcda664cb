import assert from "node:assert/strict";
import { after, before } from "node:test";
import puppeteer from "puppeteer-core";
import { findBrowser } from "../../../scripts/browsers.js";
import { serve } from "./server.js";

const CHROMIUM_FLAGS = [
  "--disable-component-update",
  "--disable-quic",
  "--js-flags=--expose-gc",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** Without these, a headless Chromium on Linux emulates the GPU. */
const VULKAN_FLAGS = ["--enable-features=Vulkan", "--use-angle=vulkan", "--disable-vulkan-surface"];

const KINDS = {
  chromium: { program: "chromium", webgpu: true, options: { args: [...CHROMIUM_FLAGS, "--enable-unsafe-webgpu"] } },
  "chromium-on-a-gpu": {
    program: "chromium",
    webgpu: true,
    options: {
      args: [
        ...CHROMIUM_FLAGS,
        "--enable-unsafe-webgpu",
        "--ignore-gpu-blocklist",
        ...(process.platform === "linux" ? VULKAN_FLAGS : []),
      ],
    },
  },
  "chromium-without-webgpu": {
    program: "chromium",
    webgpu: false,
    options: { args: [...CHROMIUM_FLAGS, "--disable-features=WebGPUService"] },
  },
  "firefox-without-relaxed-simd": {
    program: "firefox",
    webgpu: false,
    options: {
      browser: "firefox",
      extraPrefsFirefox: { "dom.webgpu.enabled": false, "javascript.options.wasm_relaxed_simd": false },
    },
  },
  firefox: {
    program: "firefox",
    webgpu: true,
    options: {
      browser: "firefox",
      extraPrefsFirefox: { "dom.webgpu.enabled": true, "gfx.webgpu.ignore-blocklist": true },
    },
  },
};

/** Starts a browser of one of the `KINDS`, and fails unless it has, or lacks, an adapter as that kind should. */
export async function launch(kind, origin) {
  const { program, webgpu, options } = KINDS[kind];
  const executablePath = findBrowser(program);
  assert.ok(executablePath, `${program} is not installed: \`npm test\` installs it`);
  const browser = await puppeteer.launch({ executablePath, protocolTimeout: 600_000, ...options });
  try {
    const page = await browser.newPage();
    await page.goto(origin);
    // A browser that has just started may answer the first request with null.
    const hasAdapter = () => page.evaluate(async () => Boolean(await navigator.gpu?.requestAdapter()));
    assert.equal((await hasAdapter()) || (await hasAdapter()), webgpu, `whether ${kind} has a WebGPU adapter`);
    await page.close();
    return browser;
  } catch (problem) {
    await browser.close();
    throw problem;
  }
}

/**
 * Gives the enclosing file or `describe` a browser and a server of the repository.
 * `session.open(t, path)` opens a page until test `t` ends, and fails that test if the page left an error uncaught.
 * `prepare(page)` runs before the page loads.
 */
export function useBrowser(kind = "chromium", serverOptions = {}) {
  const session = {
    async open(t, path = "/", prepare = undefined) {
      const page = await session.browser.newPage();
      const uncaught = [];
      page.on("pageerror", (error) => uncaught.push(error.message));
      page.setDefaultTimeout(120_000);
      t.after(async () => {
        await page.close();
        assert.deepEqual(uncaught, [], "errors that the page left uncaught");
      });
      await prepare?.(page);
      await page.goto(new URL(path, session.server.origin).href);
      return page;
    },
  };
  before(async () => {
    session.server = await serve(serverOptions);
    session.browser = await launch(kind, session.server.origin);
  });
  after(async () => {
    await session.browser?.close();
    session.server.close();
  });
  return session;
}
