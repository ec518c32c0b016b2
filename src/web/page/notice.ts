// The line that tells what happened to a file or a link.

import { byId } from "../../render/html/dom.js";

export const NO_TOTAL = "this board gives no total: if you know it, enter it under “Mines”";

/** The engine's messages are clauses. */
export function sentence(clause: unknown): string {
  const text = clause instanceof Error ? clause.message : String(clause);
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?…]$/.test(text) ? "" : ".");
}

const FIELDS: Record<string, string> = {
  legend: "Legend",
  click: "First click",
  mines: "Mines",
  topology: "Grid",
};

/** The readers' messages name the package's options, and the page has fields for those. */
export function inFields(message: unknown): string {
  const option = /the option (legend|click|mines|topology)\b/gi;
  return sentence(message).replace(option, (_, name: string) => `“${FIELDS[name]}”`);
}

export function notify(...clauses: unknown[]): void {
  byId("notice-text").textContent = clauses.map(sentence).join(" ");
  byId("notice").hidden = clauses.length === 0;
}

byId("notice-close").onclick = () => notify();
