// A race's surroundings in a worker of the element's.
import { setVisible } from "../compare/index.ts";
import { memoryBudget, type Surroundings } from "../compare/surroundings.ts";
import type { Conditions, Notice } from "./protocol.ts";
import { reply } from "./serve.ts";
import { askForMember } from "./start.ts";

let conditions: Conditions | undefined;

export const onProgress = (value: unknown): void => reply({ kind: "progress", value });

export const surroundings = (): Surroundings => ({
  memoryBytes: Math.min(memoryBudget(), conditions?.memoryBytes ?? Number.POSITIVE_INFINITY),
  hire: (script) => askForMember(script, reply),
  onDismiss: () => reply({ kind: "dismiss" }),
  announce(step) {
    reply({ kind: "alive", step });
    return conditions?.barred.find(({ id, size }) => id === step.id && size <= step.size)?.reason;
  },
});

export function heed(notice: Notice): void {
  if ("open" in notice) setVisible(notice.open);
  else if ("conditions" in notice) conditions = notice.conditions;
}
