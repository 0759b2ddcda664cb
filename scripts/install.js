// Installs one group of tools, in a process of its own, so that a test run can install several at once.
import { installTestTools } from "./browsers.js";
import { installBuildTools, installLinters } from "./setup.js";

/** @type {Record<string, () => void>} */
const GROUPS = { "build-tools": installBuildTools, browsers: installTestTools, linters: installLinters };

GROUPS[process.argv[2]]();
