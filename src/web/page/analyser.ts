// Keeps the board and the panel in step with the position: the heat map first, and then whatever rests on it.

import { BoardView } from "../../render/html/board.js";
import { add, byId } from "../../render/html/dom.js";
import { type Drawing, cellName, describe, place } from "../../render/html/drawing.js";
import { type CellFacts, showFacts } from "../../render/html/panel.js";
import type { BoardRecord } from "../package/types.js";
import { Lane } from "./lane.js";
import { notify, sentence } from "./notice.js";
import { type Position, asSupposed, isBlank, isHidden, toRecord } from "./position.js";

/** These mirror `page.rs`. */
interface Drawn {
  drawing: Drawing;
  facts: { status: string; finding: string; notes: string[] };
}
interface Move {
  cell: number;
  risk: string | null;
  reason: string;
  win: string | null;
  estimate: string | null;
}
interface Outcome {
  value: string;
  probability: number;
  chance: string;
}

export interface Listener {
  select(cell: number): void;
  suppose(value: string): void;
}

const LIMITS = { timeLimit: 60, memoryLimit: 1024 };
/** The search for the best move has this many seconds beyond its count. */
const SEARCH_SECONDS = 5;
/** A count that takes longer than this shows its progress. */
const PROMPT_MS = 250;
/** The best move and a cell's numbers count the board again. After a count longer than this, they wait to be asked. */
const CHEAP_MS = 1500;
/** The search waits for a pause in typing. */
const PAUSE_MS = 150;

const BEST =
  '<path class="badge" d="M12-20l2.4 4.9 5.4.8-3.9 3.8.9 5.4-4.8-2.6-4.8 2.6.9-5.4-3.9-3.8 5.4-.8z"/>';
const SUPPOSED = '<text class="if" x="9" y="14">if</text>';
const UNREAD = '<text class="blank" y="6">?</text>';

/** What a rule for the first click does, where the heat map knows nothing of it. */
const FIRST_CLICKS: Partial<Record<string, string>> = {
  safe: "The first click is always safe, as the game moves a mine away from it.",
  opening: "The first click always shows 0, as the game moves mines away from it.",
};

export class Analyser {
  readonly board: BoardView;
  #listener: Listener;
  #lanes = { map: new Lane(), sketch: new Lane(), move: new Lane(), numbers: new Lane(), given: new Lane() };
  #timer: number | undefined;
  #position!: Position;
  #record!: BoardRecord;
  #drawn: Drawn | null = null;
  #isCounting = false;
  #countMs = 0;
  /** Set from the loading of a board until it is first drawn: the cell to select then. */
  #opening: { selected: number | null } | null = null;
  #waiting: (() => void)[] = [];

  constructor(listener: Listener) {
    this.#listener = listener;
    this.board = new BoardView(byId("figure"), (cell) => {
      // The board that is being replaced may be of another shape.
      if (!this.isOpen) return;
      listener.select(cell);
      byId("panel").scrollTop = 0;
      this.#inspect();
    });
    byId("cancel").onclick = () => this.#cancel();
    byId("count-again").onclick = () => this.show(this.#position);
  }

  /** Whether the board on the screen has the position's shape, so that its selected cell can be edited. */
  get isOpen(): boolean {
    return this.#opening === null;
  }

  /** Acts at once, or if a board is being opened, as soon as it is on the screen. */
  whenOpen(act: () => void): void {
    if (this.isOpen) act();
    else this.#waiting.push(act);
  }

  /** Shows a position. With `opening`, it is another board and not an edit of the last. */
  show(position: Position, opening?: { selected: number | null }): void {
    [this.#position, this.#record] = [position, toRecord(asSupposed(position))];
    this.#opening = opening ?? this.#opening;
    if (opening) this.#waiting = [];
    const rule = this.#firstClickRule();
    byId("first").hidden = !isBlank(position);
    byId("first-note").textContent = rule ? `${rule} The percentages are for a game with no such rule.` : "";
    for (const lane of Object.values(this.#lanes)) lane.cancel();
    this.#isCounting = true;
    byId("main").ariaBusy = "true";
    const started = performance.now();
    const showProgress = (share: number) => {
      const seconds = Math.floor((performance.now() - started) / 1000);
      // Planning and estimating report no share, and a bar with no value says only that work goes on.
      if (share > 0) byId<HTMLProgressElement>("progress").value = share;
      else byId("progress").removeAttribute("value");
      byId("elapsed").textContent = `${share > 0 ? `${Math.floor(100 * share)}%, ` : ""}${seconds} s`;
    };
    this.#after(PROMPT_MS, () => {
      showProgress(0);
      this.#showWaiting();
    });
    this.#lanes.map.run<Drawn>("draw", this.#record, this.#counting(), showProgress).then(
      ({ value, ms }) => {
        this.#countMs = ms;
        this.#showCounted(value);
      },
      (error) => this.#stop(sentence(error)),
    );
  }

  /** The picture as it is on the screen, as an SVG document. */
  async svg(): Promise<string> {
    if (this.#isCounting) throw new Error("the count is still running: wait for it, or cancel it");
    return (await this.#lanes.map.run<string>("svg", this.#record, this.#aboutCell())).value;
  }

  #firstClickRule(): string | undefined {
    return isBlank(this.#position) ? FIRST_CLICKS[this.#position.firstClick] : undefined;
  }

  #engine(): object {
    return { ...LIMITS, flags: this.#position.trustsFlags ? "trust" : "ignore" };
  }

  #counting(): object {
    return this.#position.isEstimated ? { ...this.#engine(), estimate: "always" } : this.#engine();
  }

  /** The forced cells alone, which is quick even where the count is out of reach. */
  #sketching(): object {
    return { ...this.#engine(), only: "forced", timeLimit: 2 };
  }

  #aboutCell(): object {
    const { selected } = this.board;
    const options = this.#countMs === Infinity ? this.#sketching() : this.#counting();
    return { ...options, cell: selected === null ? null : place(this.#position, selected).join() };
  }

  #after(ms: number, act: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(act, ms);
  }

  #showWaiting(): void {
    this.#setState("counting", this.#position.isEstimated ? "Estimating…" : "Counting the layouts…", "");
    byId("move").hidden = true;
    byId("board").classList.add("stale");
    this.board.mark("best", []);
    this.#lanes.sketch
      .run<Drawn>("draw", this.#record, this.#sketching())
      .then(({ value }) => this.#draw(value), notify);
  }

  #showCounted(drawn: Drawn): void {
    const { status, finding, notes } = drawn.facts;
    clearTimeout(this.#timer);
    this.#lanes.sketch.cancel();
    this.#isCounting = false;
    const proviso = this.#firstClickRule() && status === "ok" ? "With no first-click rule: " : "";
    this.#setState(status, proviso + finding, notes.map(sentence).join(" "));
    this.#draw(drawn);
    byId("main").ariaBusy = "false";
    byId("move").hidden = status !== "ok" && status !== "estimated";
    byId("move").classList.add("stale");
    if (byId("move").hidden) return;
    this.#after(PAUSE_MS, () => {
      this.#whenAffordable(byId("move-text"), "Search for it", () => this.#advise());
      if (status !== "ok" || this.#position.supposed.length === 0) return;
      this.#whenAffordable(byId("given"), "Count the chance of this", () => this.#weighSuppositions());
    });
  }

  #cancel(): void {
    this.#lanes.map.cancel();
    this.#stop("The count was cancelled. Only cells that are proved safe or mined are shown.");
  }

  #stop(why: string): void {
    clearTimeout(this.#timer);
    this.#showWaiting();
    [this.#isCounting, this.#countMs] = [false, Infinity];
    this.#setState("stopped", why, "");
    byId("main").ariaBusy = "false";
  }

  /** The style sheet shows the controls that belong to each state. */
  #setState(state: string, finding: string, counting: string): void {
    Object.assign(byId("status").dataset, { state, estimate: this.#position.isEstimated });
    byId("finding").textContent = finding;
    byId("counting").textContent = counting;
  }

  #draw(drawn: Drawn): void {
    const opening = this.#opening;
    [this.#drawn, this.#opening] = [drawn, null];
    byId("board").classList.remove("stale");
    this.board.show(drawn.drawing, opening !== null);
    this.board.mark("best", []);
    const mark = { className: "supposed", content: SUPPOSED };
    this.board.mark(
      "supposed",
      this.#position.supposed.map(([cell]) => [cell, mark]),
    );
    this.board.mark(
      "unread",
      this.#position.unread.map((cell) => [cell, { className: "unread", content: UNREAD }]),
    );
    if (opening) this.board.select(opening.selected ?? drawn.drawing.start);
    else this.#inspect();
    // What waits may change the position, which must not happen halfway through showing this one.
    queueMicrotask(() => this.#waiting.splice(0).forEach((act) => this.whenOpen(act)));
  }

  #inspect(): void {
    const [cell, drawn] = [this.board.selected, this.#drawn];
    if (cell === null || !drawn) return;
    const supposed = this.#position.supposed.some(([other]) => other === cell);
    const proviso = supposed ? ", as supposed" : this.#firstClickRule() ? ", with no first-click rule" : "";
    byId("cell").textContent = describe(drawn.drawing, cell).replace(": ", `${proviso}: `);
    byId("suppose").hidden = !isHidden(this.#position, cell);
    this.#lanes.numbers.cancel();
    const numbers = byId("numbers");
    const isSettled = this.#position.supposed.some(([other, value]) => other === cell && value !== "safe");
    const canOpen = isHidden(this.#position, cell) && !isSettled && drawn.facts.status === "ok";
    if (canOpen && !this.#isCounting && this.#countMs < Infinity) {
      numbers.classList.add("stale");
      this.#whenAffordable(numbers, "Count the numbers that it may show", () => this.#countNumbers(cell));
    } else {
      numbers.replaceChildren();
    }
    if (this.#isCounting) return showFacts(this.board, cell, { chance: null, counts: null, proofs: null });
    byId("facts").classList.add("stale");
    this.#lanes.map.run<CellFacts>("inspect", this.#record, this.#aboutCell()).then(({ value }) => {
      byId("facts").classList.remove("stale");
      showFacts(this.board, cell, value);
    }, notify);
  }

  #whenAffordable(place: HTMLElement, label: string, work: () => Promise<void>): void {
    const run = () => work().catch((error) => (place.textContent = sentence(error)));
    if (this.#countMs <= CHEAP_MS) return void run();
    place.closest(".stale")?.classList.remove("stale");
    place.replaceChildren();
    add(place, "button", label, "ask").onclick = () => {
      place.textContent = "Counting…";
      void run();
    };
  }

  async #advise(): Promise<void> {
    const timeLimit = SEARCH_SECONDS + (2 * this.#countMs) / 1000;
    const [record, assume] = this.#suppositions();
    const options = { ...this.#counting(), timeLimit, firstClick: this.#position.firstClick, assume };
    const { value: move } = await this.#lanes.move.run<Move | null>("bestMove", record, options);
    const text = byId("move-text");
    byId("move").classList.remove("stale");
    text.textContent = move ? "Open " : "No safe cell is left to open.";
    if (!move) return;
    add(text, "button", cellName(this.#position, move.cell), "link").onclick = () =>
      this.board.select(move.cell);
    const risk = this.#firstClickRule()
      ? ", which the first-click rule keeps safe"
      : move.risk && `, at a risk of ${move.risk}`;
    text.append(`${risk ?? ""}. ${move.reason}. `);
    const win = add(text, "span", "Chance of winning: ", "win");
    if (move.win) add(win, "strong", move.win).after(" under best play, exactly.");
    else if (move.estimate) add(win, "strong", `about ${move.estimate}`).after(", a rough estimate.");
    else win.append("not known, as the game is too large to search.");
    this.board.mark("best", [[move.cell, { content: BEST }]]);
  }

  async #countNumbers(cell: number): Promise<void> {
    const [record, assume] = this.#suppositions();
    const options = { ...this.#engine(), cell: place(this.#position, cell).join(), assume };
    const { value: outcomes } = await this.#lanes.numbers.run<Outcome[]>("numbers", record, options);
    const list = byId("numbers");
    list.classList.remove("stale");
    list.replaceChildren();
    const opening = this.#firstClickRule() ? "With no first-click rule, opening" : "Opening";
    add(list, "p", `${opening} it would show (choose one to suppose it):`, "quiet");
    for (const { value, probability, chance } of outcomes) {
      const row = add(list, "button", "", "outcome");
      row.style.setProperty("--share", `${100 * probability}%`);
      add(row, "b", value);
      add(row, "span", chance);
      row.title = chance;
      row.onclick = () => this.#listener.suppose(value);
    }
  }

  /** The board and what is supposed of it, kept apart, because a cell that is supposed safe can still be opened. */
  #suppositions(): [ReturnType<typeof toRecord>, string[]] {
    const position = this.#position;
    const assume = position.supposed.map(([cell, value]) => `${place(position, cell).join()}=${value}`);
    return [toRecord(position), assume];
  }

  async #weighSuppositions(): Promise<void> {
    const [record, assume] = this.#suppositions();
    const { value } = await this.#lanes.given.run<string>("given", record, { ...this.#engine(), assume });
    byId("given").textContent = `The chance of ${assume.length === 1 ? "this" : "all this"} is ${value}.`;
  }
}
