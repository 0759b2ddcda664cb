// All that waits until there is a sweep, or a results file to read or write.
export { toMarkdown } from "../../results/markdown.ts";
export { openAddress, openFile } from "../../results/open.ts";
export { writeSaved } from "../../results/saved.ts";
export { settingsToJoin, settingsToShow } from "./join.ts";
export { SweepView } from "./view.ts";
