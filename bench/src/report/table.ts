export function plain(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\|<>*_`[\]]/g, "\\$&");
}

export function table(head: string[], rows: string[][]): string {
  if (rows.length === 0) return "Not measured.";
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.map(plain).join(" | ")} |`).join("\n");
}
