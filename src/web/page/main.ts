// Joins the page's controls, its keys and its address to the editor.

import { add, byId, isForField } from "../../render/html/dom.js";
import { cellName } from "../../render/html/drawing.js";
import type { Topology } from "../package/types.js";
import { type Opened, type Place, fromFragment, keepAddress, toFragment, writeAddress } from "./address.js";
import { Editor } from "./editor.js";
import { intentOf } from "./keys.js";
import { offerMenu } from "./menu.js";
import { notify } from "./notice.js";
import { listenForBoards } from "./opening.js";
import * as Positions from "./position.js";
import { SAMPLE } from "./sample.js";
import { offerSaving } from "./saving.js";

const input = (id: string) => byId<HTMLInputElement>(id);
const sample = { position: Positions.fromRecord(SAMPLE), selected: null };
const editor = new Editor(sample.position, showControls);
const { analyser } = editor;
const set = (fields: Partial<Positions.Position>) => editor.change({ ...editor.position, ...fields });
/** Whether N was the last key, so that a digit is to be supposed. */
let awaitsNumber = false;

function showControls(): void {
  const { position } = editor;
  input("width").value = String(position.width);
  input("height").value = String(position.height);
  input("mines").value = String(position.mines ?? "");
  input("topology").value = position.topology;
  input("first-click").value = position.firstClick;
  input("trust").checked = position.trustsFlags;
  input("undo").disabled = editor.done.length === 0;
  input("redo").disabled = editor.undone.length === 0;
  byId("what-if").hidden = position.supposed.length === 0;
  byId("unread").hidden = position.unread.length === 0;
  for (const id of ["given", "supposed", "unread-cells"]) byId(id).replaceChildren();
  for (const [cell, value] of position.supposed) {
    const claim = `${cellName(position, cell)} ${{ mine: "is a mine", safe: "is safe" }[value] ?? `shows ${value}`}`;
    const chip = add(byId("supposed"), "button", claim, "chip");
    chip.ariaLabel = `Stop supposing that ${claim}`;
    chip.onclick = () => editor.change(Positions.withoutSupposing(position, cell));
  }
  for (const cell of position.unread) {
    const link = add(byId("unread-cells"), "button", cellName(position, cell), "link");
    link.onclick = () => analyser.board.select(cell);
    link.before(" ");
  }
}

/** Opens another board, from which the browser's Back returns to this one. */
function load(place: Place): void {
  keepAddress();
  editor.load(place);
  byId("board").focus({ preventScroll: true });
}

function resize(): void {
  if (!input("width").reportValidity() || !input("height").reportValidity()) return;
  const [width, height] = [input("width").valueAsNumber, input("height").valueAsNumber];
  if (width * height <= Positions.MOST_CELLS) return editor.resize(width, height);
  showControls();
  notify(`a board on this page can have ${Positions.MOST_CELLS} cells (500x500), not ${width * height}`);
}

function startAnew(choice: string): void {
  if (choice === "sample") return load(sample);
  const { position } = editor;
  const [width, height, mines] = choice.split("x").map(Number);
  const blank = choice === "clear" ? position : { ...Positions.resized(position, width, height), mines };
  load({ position: Positions.cleared(blank), selected: 0 });
}

function press(event: KeyboardEvent): void {
  if (isForField(event) || event.key === "Shift") return;
  const [intent, wasAwaited] = [event.defaultPrevented ? undefined : intentOf(event), awaitsNumber];
  awaitsNumber = false;
  if (wasAwaited) notify();
  if (!intent) return;
  event.preventDefault();
  if ("suppose" in intent) editor.suppose(intent.suppose);
  else if ("tile" in intent && wasAwaited && /\d/.test(intent.tile)) editor.suppose(intent.tile);
  else if ("tile" in intent) editor.type(intent.tile);
  else if (intent.command === "help") byId<HTMLDialogElement>("help-dialog").showModal();
  else if (intent.command !== "number") editor[intent.command]();
  else {
    awaitsNumber = true;
    notify("type the number to suppose, from 0 to 8");
  }
}

/** A board takes a moment to open. Keys that are typed meanwhile are meant for it, so they wait. */
function holdBack(event: KeyboardEvent): void {
  const intent = intentOf(event);
  const isForCell = intent
    ? !("command" in intent && intent.command === "help")
    : event.key.startsWith("Arrow");
  if (analyser.isOpen || isForField(event) || !isForCell) return;
  event.preventDefault();
  event.stopPropagation();
  analyser.whenOpen(() => document.body.dispatchEvent(new KeyboardEvent("keydown", event)));
}

/** Follows the address. If that is damaged, it says why, and `instead`. */
function readAddress(show: (place: Place) => void, instead: string): boolean {
  let opened: Opened;
  try {
    opened = fromFragment(location.hash);
  } catch (error) {
    notify(error, instead);
    return false;
  }
  show(opened);
  notify(...opened.notes);
  return true;
}

input("width").onchange = input("height").onchange = resize;
input("mines").onchange = () => {
  const { value } = input("mines");
  if (input("mines").reportValidity()) set({ mines: value === "" ? null : Number(value) });
};
input("topology").onchange = () => set({ topology: input("topology").value as Topology });
input("first-click").onchange = () => set({ firstClick: input("first-click").value });
for (const list of [byId("topology"), byId("first-click")]) {
  // A list that kept the focus after a click would take H, which hides a cell, for "hex".
  let isByPointer = false;
  list.onpointerdown = () => (isByPointer = true);
  list.onblur = () => (isByPointer = false);
  list.addEventListener("change", () => isByPointer && byId("board").focus({ preventScroll: true }));
}
input("trust").onchange = () => editor.trustFlags(input("trust").checked);
offerMenu(byId("new"), byId("new-menu"), startAnew);
byId("undo").onclick = () => editor.undo();
byId("redo").onclick = () => editor.redo();
byId("estimate").onclick = () => set({ isEstimated: true });
byId("count-exactly").onclick = () => set({ isEstimated: false });
byId("help").onclick = () => byId<HTMLDialogElement>("help-dialog").showModal();
byId("share").onclick = async () => {
  try {
    await navigator.clipboard.writeText(new URL(toFragment(editor), location.href).href);
    notify("the link to this position is copied");
  } catch {
    notify("the address bar holds the link to this position: copy it from there");
  }
};
document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  const { tile, suppose } = button?.dataset ?? {};
  if (tile) analyser.whenOpen(() => editor.type(tile));
  if (suppose && analyser.isOpen) editor.suppose(suppose);
  if (button?.classList.contains("close")) button.closest("dialog")?.close();
});
byId("board").oncontextmenu = (event) => {
  const cell = analyser.board.cellOf(event);
  if (cell === null || !analyser.isOpen || !"HF".includes(editor.position.tiles[cell])) return;
  event.preventDefault();
  analyser.board.select(cell);
  editor.toggleFlag();
};
addEventListener("keydown", holdBack, { capture: true });
document.addEventListener("keydown", press);
addEventListener("hashchange", () => {
  const isRead = location.hash && readAddress((place) => editor.load(place), "the board is as it was");
  if (!isRead) writeAddress(toFragment(editor));
});
listenForBoards(load);
offerSaving(editor);

const start = (place: Place) => editor.show(place, true);
if (!location.hash || !readAddress(start, "the sample is shown in its place")) start(sample);
