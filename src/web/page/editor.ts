// The position, and each way to change it. A change goes into the history, the address and the analyser.

import { byId } from "../../render/html/dom.js";
import { cellName, place } from "../../render/html/drawing.js";
import { type Place, toFragment, writeAddress } from "./address.js";
import { Analyser } from "./analyser.js";
import { notify } from "./notice.js";
import * as Positions from "./position.js";

type Position = Positions.Position;

export class Editor {
  readonly analyser: Analyser;
  readonly done: Place[] = [];
  readonly undone: Place[] = [];
  position: Position;
  selected: number | null = null;
  /** The cells that "Move on" has left behind, since the user last selected one. Backspace goes back over them. */
  #typed = new Set<number>();
  #onShow: () => void;

  constructor(position: Position, onShow: () => void) {
    [this.position, this.#onShow] = [position, onShow];
    this.analyser = new Analyser({
      select: (cell) => {
        if (cell !== this.selected) this.#typed.clear();
        this.selected = cell;
        writeAddress(toFragment(this));
      },
      suppose: (value) => this.suppose(value),
    });
  }

  /** Shows a place, and leaves the history alone. If it `isNew`, it is another board and not an edit of the last. */
  show({ position, selected }: Place, isNew = false): void {
    const old = this.position;
    const isReshaped = (["width", "height", "topology"] as const).some((key) => position[key] !== old[key]);
    const isOpening = isNew || isReshaped || !this.analyser.isOpen;
    [this.position, this.selected] = [position, selected];
    if (isOpening) this.#typed.clear();
    this.analyser.show(position, isOpening ? { selected } : undefined);
    if (!isOpening && selected !== null && selected !== this.analyser.board.selected) this.#select(selected);
    writeAddress(toFragment(this));
    this.#onShow();
  }

  /** Changes the position. The `notes` tell the user what else that changed. */
  change(position: Position, selected = this.selected, ...notes: string[]): void {
    if (JSON.stringify(position) === JSON.stringify(this.position)) return;
    this.#remember();
    this.show({ position, selected });
    notify(...notes);
  }

  /** Opens another board. */
  load(place: Place): void {
    this.#remember();
    this.show(place, true);
  }

  undo(): void {
    this.#travel(this.done, this.undone);
  }

  redo(): void {
    this.#travel(this.undone, this.done);
  }

  /** Sets the selected cell, and then selects the one that is to be typed next. */
  type(symbol: string): void {
    const { position, selected: cell } = this;
    if (cell === null) return;
    if (!byId<HTMLInputElement>("advance").checked) {
      const next = position.unread.includes(cell) ? position.unread.find((other) => other !== cell) : cell;
      if (symbol === "F") return this.toggleFlag(next);
      return this.change(Positions.withTile(position, cell, symbol), next);
    }
    // An entry that changes nothing is remembered too, so that each Undo takes back one key.
    this.#remember();
    this.#typed.add(cell);
    const next = (cell + 1) % position.tiles.length;
    this.show({ position: Positions.withTile(position, cell, symbol), selected: next });
    if (next === 0) notify("that was the last cell, so the first is selected");
  }

  toggleFlag(next?: number): void {
    const { position, selected: cell } = this;
    if (cell !== null)
      this.change(Positions.withTile(position, cell, position.tiles[cell] === "F" ? "H" : "F"), next);
  }

  /** Hides the cell that "Move on" has just left, or else the selected one. */
  erase(): void {
    if (this.selected === null) return;
    const before = (this.selected || this.position.tiles.length) - 1;
    if (this.#typed.delete(before)) this.#select(before);
    this.change(Positions.withTile(this.position, this.selected, "H"));
  }

  suppose(value: string): void {
    const { position, selected: cell } = this;
    if (cell === null) return;
    if (Positions.isHidden(position, cell)) this.change(Positions.supposing(position, cell, value));
    else notify("only a hidden cell can be supposed to be something");
  }

  resize(width: number, height: number): void {
    const old = this.position;
    const next = Positions.resized(old, width, height);
    const entered = ({ tiles, supposed }: Position) => tiles.replaceAll("H", "").length + supposed.length;
    const lost = entered(old) - entered(next);
    const [row, col] = place(old, this.selected ?? 0);
    const cells = lost === 1 ? "1 cell that was" : `${lost} cells that were`;
    const notes =
      lost > 0 ? [`${cells} open, flagged or supposed fell off the board: Undo takes that back`] : [];
    this.change(next, Math.min(row, height - 1) * width + Math.min(col, width - 1), ...notes);
  }

  trustFlags(trustsFlags: boolean): void {
    const next = { ...this.position, trustsFlags };
    const flagged = next.supposed.map(([cell]) => cell).filter((cell) => !Positions.isHidden(next, cell));
    const names = flagged.map((cell) => cellName(next, cell)).join(" ");
    const notes = names ? [`a trusted flag is a mine, so nothing is supposed of ${names} any more`] : [];
    this.change(flagged.reduce(Positions.withoutSupposing, next), this.selected, ...notes);
  }

  #select(cell: number): void {
    this.selected = cell;
    this.analyser.board.select(cell);
  }

  #remember(): void {
    notify();
    this.done.push({ position: this.position, selected: this.selected });
    this.undone.length = 0;
  }

  #travel(from: Place[], to: Place[]): void {
    const next = from.pop();
    if (!next) return;
    notify();
    to.push({ position: this.position, selected: this.selected });
    this.show(next);
  }
}
