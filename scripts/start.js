// `npm start`: installs what is missing, and serves the page. Further arguments go to Trunk.
import { installBuildTools } from "./setup.js";
import { run } from "./shell.js";

installBuildTools();
run("trunk", "serve", ...process.argv.slice(2));
