// `npm run build`: installs what is missing, and writes dist/.
import { installBuildTools } from "./setup.js";
import { run } from "./shell.js";

installBuildTools();
run("trunk", "build", "--release");
