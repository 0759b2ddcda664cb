// Serves build/ on loopback and runs it in a headless Chromium or Chrome.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { cpus } from "node:os";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import sirv from "sirv";
import type { Options } from "../page/main.ts";
import type { Run } from "../results.ts";
import { BUILD } from "./paths.ts";

// The second flag makes the adapter give the card's name.
const FLAGS = ["--enable-unsafe-webgpu", "--enable-webgpu-developer-features", "--ignore-gpu-blocklist"];
/** Without these, a headless Chromium on Linux emulates the GPU. With them and no GPU, it may not start. */
const VULKAN_FLAGS = ["--enable-features=Vulkan", "--use-angle=vulkan", "--disable-vulkan-surface"];

function findBrowser(): { executablePath: string } | { channel: string } {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const onPath = folders.flatMap((folder) => [join(folder, "chromium"), join(folder, "chromium-browser")]);
  const executablePath = process.env.CHROME ?? onPath.find(existsSync);
  return executablePath ? { executablePath } : { channel: "chrome" };
}

export async function runInBrowser(options: Options): Promise<Run> {
  const hasLinuxGpu = ["/dev/dri", "/dev/nvidiactl"].some(existsSync);
  const browser = await chromium.launch({ ...findBrowser(), args: [...FLAGS, ...(hasLinuxGpu ? VULKAN_FLAGS : [])] });
  const server = createServer(sirv(BUILD)).listen(0, "127.0.0.1");
  try {
    await once(server, "listening");
    const page = await browser.newPage();
    page.on("console", (message) => console.error(message.text()));
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    const run = await page.evaluate((given) => benchmark(given), options);
    return { ...run, processor: cpus()[0]?.model };
  } finally {
    await browser.close();
    server.close();
  }
}
