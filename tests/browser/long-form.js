// `npm run test:long`: runs library/long.js on this machine's GPU. It needs a build in dist/.
import { launch } from "./support/browser.js";
import { serve } from "./support/server.js";

const server = await serve();
const browser = await launch("chromium-on-a-gpu", server.origin);
try {
  const page = await browser.newPage();
  page.on("console", (message) => console.log(message.text()));
  await page.goto(server.origin);
  const failures = await page.evaluate(async () => (await import("/tests/browser/library/long.js")).runAll());
  process.exitCode = failures > 0 ? 1 : 0;
} finally {
  await browser.close();
  server.close();
}
