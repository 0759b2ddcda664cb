// Finds, or installs, the browsers and the software Vulkan driver that the tests run on.
import { existsSync, readdirSync } from "node:fs";
import { fail, run, which } from "./shell.js";

const BROWSERS = {
  chromium: {
    setting: "CHROMIUM",
    debian: "chromium",
    programs: ["chromium", "chromium-browser", "google-chrome"],
    paths: [
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
    ],
  },
  firefox: {
    setting: "FIREFOX",
    debian: "firefox-esr",
    programs: ["firefox-esr", "firefox"],
    paths: ["/Applications/Firefox.app/Contents/MacOS/firefox", "C:\\Program Files\\Mozilla Firefox\\firefox.exe"],
  },
};
const VULKAN_DRIVERS = "/usr/share/vulkan/icd.d";

/**
 * @param {keyof typeof BROWSERS} name
 * @returns {string | undefined} the browser's executable
 */
export function findBrowser(name) {
  const { setting, programs, paths } = BROWSERS[name];
  return process.env[setting] ?? programs.map(which).find(Boolean) ?? paths.find(existsSync);
}

export function installTestTools() {
  const names = /** @type {const} */ (["chromium", "firefox"]);
  const missing = names.filter((name) => !findBrowser(name)).map((name) => BROWSERS[name].debian);
  const lavapipe = existsSync(VULKAN_DRIVERS) && readdirSync(VULKAN_DRIVERS).some((file) => file.startsWith("lvp_"));
  if (process.platform === "linux" && !lavapipe) missing.push("mesa-vulkan-drivers", "libvulkan1");
  if (missing.length === 0) return;
  if (!which("apt-get")) {
    fail(`The tests need ${missing.join(", ")}. Install them, or name the browsers in CHROMIUM and FIREFOX.`);
  }
  aptGet("update");
  aptGet("install", "-y", "--no-install-recommends", ...missing);
}

/** @param {string[]} args */
function aptGet(...args) {
  if (process.getuid?.() === 0) run("apt-get", ...args);
  else run("sudo", "apt-get", ...args);
}
