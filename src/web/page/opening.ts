// Boards that are pasted, dropped or opened.

import { byId } from "../../render/html/dom.js";
import type { Reply } from "../package/engine.js";
import type { BoardRecord } from "../package/types.js";
import { type Opened, type Place, fromLink } from "./address.js";
import { Lane } from "./lane.js";
import { NO_TOTAL, inFields, notify } from "./notice.js";
import { fromRecord } from "./position.js";

/** This mirrors `page.rs`. */
type Read = [record: BoardRecord, unread: number[]];

const MOST_BYTES = 256 << 20;

const lane = new Lane();

async function readFile(file: File, options: object): Promise<Reply<Read>> {
  if (file.size > MOST_BYTES) throw new Error("a file may take 256 MiB at most");
  const picture = await createImageBitmap(file, { colorSpaceConversion: "none" }).catch(() => null);
  if (!picture && file.type.startsWith("image/"))
    throw new Error("this picture cannot be decoded: save it as PNG");
  if (!picture) return lane.run("open", await file.arrayBuffer(), { ...options, file: file.name });
  const size = [picture.width, picture.height];
  if (4 * size[0] * size[1] > MOST_BYTES) throw new Error("this picture is too large: crop it to the game");
  return lane.run("scan", picture, { size });
}

async function read(source: string | File, options: object): Promise<Opened> {
  const own = typeof source === "string" ? fromLink(source) : null;
  if (own) return own;
  const { value, notes } = await (typeof source === "string"
    ? lane.run<Read>("open", source, options)
    : readFile(source, options));
  const position = { ...fromRecord(value[0]), unread: value[1] };
  if (position.mines === null) notes.push(NO_TOTAL);
  return { position, selected: position.unread.at(0) ?? null, notes };
}

/** Whether text is meant for the field that it is put in. A field for a number takes nothing else. */
function fits(target: EventTarget | null, text: string): boolean {
  if (target instanceof HTMLTextAreaElement) return true;
  if (!(target instanceof HTMLInputElement)) return false;
  return target.type === "number"
    ? /^\s*\d+\s*$/.test(text)
    : target.type === "text" && !text.trim().includes("\n");
}

export function listenForBoards(load: (place: Place) => void): void {
  const [dialog, form] = [byId<HTMLDialogElement>("open-dialog"), byId<HTMLFormElement>("open-form")];
  const [text, picker] = [byId<HTMLTextAreaElement>("open-text"), byId<HTMLInputElement>("open-file")];
  const [legend, click] = [byId<HTMLInputElement>("open-legend"), byId<HTMLInputElement>("open-click")];
  /** Whether the legend and the first click were typed for a board that has been tried. */
  let areSpent = false;

  /** A legend and a first click belong to one board, so they go when another arrives. */
  function forgetSpent(): void {
    if (areSpent || !dialog.open) legend.value = click.value = "";
  }

  async function open(source: string | File): Promise<void> {
    notify("Reading…");
    areSpent = true;
    try {
      const opened = await read(source, {
        legend: legend.value.trim() || null,
        click: click.value.trim() || null,
      });
      document.querySelectorAll("dialog").forEach((any) => any.close());
      load(opened);
      notify(...opened.notes.map(inFields));
    } catch (error) {
      // The dialog keeps what was given, so that it can be mended or given a legend.
      notify();
      const files = new DataTransfer();
      if (typeof source !== "string") files.items.add(source);
      [text.value, picker.files] = [typeof source === "string" ? source : "", files.files];
      byId("open-error").textContent = inFields(error);
      if (!dialog.open) dialog.showModal();
    }
  }

  function receive(event: Event, data: DataTransfer | null): void {
    // Some programs copy a picture of the text beside the text itself.
    const words = data?.getData("text/plain") ?? "";
    const source = words.trim().includes("\n") ? words : (data?.files[0] ?? words);
    if (event.target === text && text.selectionEnd - text.selectionStart === text.value.length) forgetSpent();
    if (source === "" || (typeof source === "string" && fits(event.target, source))) return;
    event.preventDefault();
    forgetSpent();
    void open(source);
  }

  document.addEventListener("paste", (event) => receive(event, event.clipboardData));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => receive(event, event.dataTransfer));
  byId("open").onclick = () => {
    form.reset();
    areSpent = false;
    byId("open-error").textContent = "";
    dialog.showModal();
  };
  legend.oninput = click.oninput = () => (areSpent = false);
  text.oninput = () => (picker.value = "");
  picker.onchange = () => {
    forgetSpent();
    if (picker.files?.[0]) void open(picker.files[0]);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    void open(picker.files?.[0] ?? text.value);
  };
}
