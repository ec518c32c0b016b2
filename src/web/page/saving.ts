// Saving the board, so that the file is analysed as the page shows it.

import { byId } from "../../render/html/dom.js";
import type { Editor } from "./editor.js";
import { Lane } from "./lane.js";
import { inFields, notify } from "./notice.js";
import { type Position, asSupposed, toRecord } from "./position.js";

/** This mirrors `page.rs`. */
interface Format {
  name: string;
  extension: string;
  takesLegend: boolean;
}

const lane = new Lane();

/** The position as a file holds it, and how that differs. Every reader takes a flag for a mine. */
function forFile(position: Position): [Position, string[]] {
  const shown = asSupposed(position);
  const tiles = position.trustsFlags ? shown.tiles : shown.tiles.replaceAll("F", "H");
  const notes = [
    tiles !== shown.tiles && "flags that are not trusted are saved as hidden cells; “Copy link” keeps them",
    position.supposed.length > 0 && "what is supposed is saved as if it were known",
    shown.unread.length > 0 && "cells that are still to be filled in are saved as hidden",
  ];
  return [{ ...shown, tiles }, notes.filter((note) => note !== false)];
}

export function offerSaving(editor: Editor): void {
  const dialog = byId<HTMLDialogElement>("save-dialog");
  const [choice, legend] = [byId<HTMLSelectElement>("save-format"), byId<HTMLInputElement>("save-legend")];
  let formats: Format[] = [];
  let isLegendTyped = false;

  function choose(): void {
    const { takesLegend, name } = formats[choice.selectedIndex];
    legend.disabled = !takesLegend;
    // An array of NumPy holds only numbers.
    if (!isLegendTyped) legend.value = name === "npy" ? "toollib" : "";
  }

  async function offer(): Promise<void> {
    const picture = { name: "svg", extension: "svg", takesLegend: false };
    formats = [
      ...(await lane.run<Format[]>("formats", toRecord(forFile(editor.position)[0]))).value,
      picture,
    ];
    const label = ({ name, extension }: Format) =>
      name === extension ? `.${name}` : `${name} (.${extension})`;
    choice.replaceChildren(...formats.map((format) => new Option(label(format), format.name)));
    byId("save-error").textContent = "";
    isLegendTyped = false;
    choose();
    dialog.showModal();
  }

  async function write({ name, takesLegend }: Format): Promise<[BlobPart, string[]]> {
    if (name === "svg") return [await editor.analyser.svg(), []];
    const [position, changes] = forFile(editor.position);
    const options = { to: name, name: "board", toLegend: (takesLegend && legend.value.trim()) || null };
    const { bytes, notes } = await lane.run("convert", toRecord(position), options);
    return [bytes, [...changes, ...notes]];
  }

  async function save(): Promise<void> {
    const format = formats[choice.selectedIndex];
    const [content, notes] = await write(format);
    const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: `board.${format.extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    dialog.close();
    notify(...notes.map(inFields));
  }

  choice.onchange = choose;
  legend.oninput = () => (isLegendTyped = legend.value !== "");
  byId("save").onclick = () => offer().catch(notify);
  byId("save-form").onsubmit = (event) => {
    event.preventDefault();
    save().catch((error) => (byId("save-error").textContent = inFields(error)));
  };
}
