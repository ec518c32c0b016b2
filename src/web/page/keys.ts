// What a key means on the board. Keys go by the character that they type, so that the help holds on every keyboard.

export type Intent =
  { tile: string } | { suppose: string } | { command: "undo" | "redo" | "erase" | "number" | "help" };

const PLAIN: Partial<Record<string, Intent>> = {
  h: { tile: "H" },
  delete: { tile: "H" },
  f: { tile: "F" },
  m: { suppose: "mine" },
  s: { suppose: "safe" },
  n: { command: "number" },
  backspace: { command: "erase" },
  "?": { command: "help" },
};

export function intentOf(event: KeyboardEvent): Intent | undefined {
  // A keyboard for another alphabet types no Latin letter, so there the key's place stands in.
  const isForeign = /^(?!\p{Script=Latin})\p{L}$/u.test(event.key) && event.code.startsWith("Key");
  const key = (isForeign ? event.code.slice(3) : event.key).toLowerCase();
  if (event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (key === "y" || key === "z") return { command: key === "z" && !event.shiftKey ? "undo" : "redo" };
    return;
  }
  // A French keyboard needs Shift for its digits, so a digit that arrives as itself is always a clue.
  if (/^[0-8]$/.test(key)) return { tile: key };
  const digit = /^Digit([0-8])$/.exec(event.code)?.[1];
  return (
    PLAIN[key] ?? (digit === undefined ? undefined : event.shiftKey ? { suppose: digit } : { tile: digit })
  );
}
