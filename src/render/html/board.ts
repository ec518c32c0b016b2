// The board on a page: scrolling, zooming, and selecting a cell by pointer or keyboard.

import { add, addSvg, isForField } from "./dom.js";
import { type Box, type Drawing, busiest, cellAt, centre, clamp, describe, place, size } from "./drawing.js";
import { type Mark, Painter } from "./painter.js";

/** Scales: a board opens whole if that is legible, and else at a scale that is easy to read. */
const LEGIBLE = 0.64;
const EASY = 0.85;
const LARGEST_FIT = 1.4;
const LARGEST = 3;
/** Below this scale a large board is only coloured. */
const FAR = 0.5;
const ZOOM_STEP = 1.3;
/** The pixels for the numbers of the rows and of the columns. */
const LEFT = 22;
const TOP = 16;

const MOVES: Partial<Record<string, [rows: number, cols: number]>> = {
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

export class BoardView {
  selected: number | null = null;
  #drawing: Drawing | null = null;
  #scale = 1;
  /** Until the user zooms, the board follows the size of the window. */
  #isZoomed = false;
  #scroller: HTMLElement;
  #cols: SVGSVGElement;
  #rows: SVGSVGElement;
  #svg: SVGSVGElement;
  #key: HTMLElement;
  #painter: Painter;
  #onSelect?: (cell: number) => void;

  /** Fills `figure` with the board, its key and the buttons that zoom it. With no `onSelect`, no cell can be selected. */
  constructor(figure: HTMLElement, onSelect?: (cell: number) => void) {
    this.#onSelect = onSelect;
    this.#scroller = Object.assign(add(figure, "div"), { id: "board", tabIndex: 0, role: "application" });
    this.#scroller.ariaLabel = `The board. ${onSelect ? "The arrow keys select a cell. " : ""}Plus and minus zoom.`;
    const sheet = add(this.#scroller, "div", "", "sheet");
    sheet.style.gridTemplate = `${TOP}px auto / ${LEFT}px auto`;
    add(sheet, "div", "", "corner");
    this.#cols = addSvg(sheet, "svg", "cols");
    this.#rows = addSvg(sheet, "svg", "rows");
    this.#svg = addSvg(sheet, "svg", "board");
    sheet.ariaHidden = "true";
    this.#painter = new Painter(this.#svg);
    const caption = add(figure, "figcaption");
    this.#key = add(caption, "ul", "", "key");
    const buttons = add(caption, "div", "", "zoom");
    const button = (text: string, label: string, act: () => void) =>
      Object.assign(add(buttons, "button", text), { ariaLabel: label, title: label, onclick: act });
    button("−", "Zoom out", () => this.#zoom(this.#scale / ZOOM_STEP));
    button("+", "Zoom in", () => this.#zoom(this.#scale * ZOOM_STEP));
    button("Fit", "Fit the whole board", () => this.#zoom(this.#fit()));
    this.#listen();
  }

  /** Shows a drawing. A board of a new shape, or one that `isNew`, opens with the cells that matter in view. */
  show(drawing: Drawing, isNew = false): void {
    const old = this.#drawing;
    this.#drawing = drawing;
    if (old?.key !== drawing.key) this.#key.innerHTML = drawing.key;
    this.#svg.classList.toggle("wrapping", drawing.wraps);
    if (
      isNew ||
      old?.width !== drawing.width ||
      old.height !== drawing.height ||
      old.shift !== drawing.shift
    ) {
      this.#painter.reset();
      this.selected = null;
      this.#frame(drawing);
    }
    this.#paint();
  }

  mark(layer: string, marks: Iterable<[number, Mark]>): void {
    this.#painter.mark(layer, marks);
    this.#paint();
  }

  select(cell: number): void {
    if (!this.#drawing || !this.#onSelect) return;
    this.selected = cell;
    this.reveal(cell, 0.7);
    this.mark("chosen", [[cell, { className: "chosen" }]]);
    this.#onSelect(cell);
  }

  /** Scrolls as little as shows a cell, and what lies within `cells` of its middle. */
  reveal(cell: number, cells: number): void {
    if (!this.#drawing) return;
    const [[x, y], view, reach] = [centre(this.#drawing, cell), this.#view(), this.#drawing.pitch * cells];
    const left = clamp(view.x, x + reach - view.width, x - reach);
    this.#scroller.scrollTo(
      left * this.#scale,
      clamp(view.y, y + reach - view.height, y - reach) * this.#scale,
    );
  }

  /** The cell that an event happened on. */
  cellOf(event: MouseEvent): number | null {
    if (!this.#drawing || !(event.target instanceof Element) || !this.#svg.contains(event.target))
      return null;
    const own = event.target.closest<SVGGElement>("[data-cell]")?.dataset.cell;
    return own ? Number(own) : cellAt(this.#drawing, ...this.#point(event.clientX, event.clientY));
  }

  #listen(): void {
    const scroller = this.#scroller;
    scroller.addEventListener("scroll", () => this.#paint());
    scroller.addEventListener("click", (event) => {
      const cell = this.cellOf(event);
      if (cell !== null) this.select(cell);
    });
    scroller.addEventListener("mousemove", (event) => {
      const cell = this.#onSelect ? this.cellOf(event) : null;
      scroller.title = this.#drawing && cell !== null ? describe(this.#drawing, cell) : "";
    });
    scroller.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.#zoom(this.#scale * Math.exp(-clamp(event.deltaY, -30, 30) / 120), [event.clientX, event.clientY]);
    });
    this.#listenToPinches();
    document.addEventListener("keydown", (event) => this.#press(event), { capture: true });
    let width = innerWidth;
    addEventListener("resize", () => {
      // A phone changes the window's height as it scrolls, which must not move the board.
      if (this.#drawing && !this.#isZoomed && width !== innerWidth) this.#frame(this.#drawing);
      width = innerWidth;
      this.#paint();
    });
  }

  #listenToPinches(): void {
    let before: number | null = null;
    const follow = (event: TouchEvent) => {
      if (event.touches.length !== 2) return void (before = null);
      const [one, other] = event.touches;
      const spread = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
      const middle: [number, number] = [(one.clientX + other.clientX) / 2, (one.clientY + other.clientY) / 2];
      if (event.cancelable) event.preventDefault();
      if (before) this.#zoom((this.#scale * spread) / before, middle);
      before = spread;
    };
    for (const type of ["touchstart", "touchmove", "touchend"] as const)
      this.#scroller.addEventListener(type, follow);
  }

  #press(event: KeyboardEvent): void {
    const drawing = this.#drawing;
    if (!drawing || event.altKey || event.ctrlKey || event.metaKey || isForField(event)) return;
    const move = this.#onSelect && MOVES[event.key];
    // "=" is "+" without its Shift on a US keyboard. On a German one it is Shift and 0, which is not for zooming.
    const isPlus = event.key === "+" || (event.key === "=" && !event.shiftKey);
    // The panel scrolls by these keys too, when the focus is on it.
    if (move && !(event.target instanceof Element && event.target.matches("aside, pre"))) {
      const [row, col] = place(drawing, this.selected ?? 0);
      const next =
        clamp(row + move[0], 0, drawing.height - 1) * drawing.width +
        clamp(col + move[1], 0, drawing.width - 1);
      this.select(this.selected === null ? drawing.start : next);
    } else if (isPlus) this.#zoom(this.#scale * ZOOM_STEP);
    else if (event.key === "-") this.#zoom(this.#scale / ZOOM_STEP);
    else return;
    event.preventDefault();
  }

  #fit(): number {
    if (!this.#drawing) return 1;
    const [width, height] = size(this.#drawing);
    const tallest = parseFloat(getComputedStyle(this.#scroller).maxHeight);
    return Math.min(
      (this.#scroller.offsetWidth - LEFT - 1) / width,
      (tallest - TOP - 1) / height,
      LARGEST_FIT,
    );
  }

  #frame(drawing: Drawing): void {
    const fit = this.#fit();
    this.#resize(drawing, fit >= LEGIBLE ? fit : EASY);
    this.#isZoomed = false;
    const { width, height } = this.#view();
    const [x, y] = busiest(drawing, width, height);
    this.#scroller.scrollTo((x - width / 2) * this.#scale, (y - height / 2) * this.#scale);
  }

  #resize(drawing: Drawing, scale: number): void {
    this.#scale = scale;
    const [width, height] = size(drawing);
    this.#svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.#svg.style.width = this.#cols.style.width = `${width * scale}px`;
    this.#svg.style.height = this.#rows.style.height = `${height * scale}px`;
  }

  /** Zooms about a point of the window, which is by default the selected cell if it is in view. */
  #zoom(scale: number, about?: [x: number, y: number]): void {
    if (!this.#drawing) return;
    const view = this.#view();
    let [x, y] = about ? this.#point(...about) : centre(this.#drawing, this.selected ?? this.#drawing.start);
    if (x !== clamp(x, view.x, view.x + view.width) || y !== clamp(y, view.y, view.y + view.height)) {
      [x, y] = [view.x + view.width / 2, view.y + view.height / 2];
    }
    const [left, top] = [(x - view.x) * this.#scale, (y - view.y) * this.#scale];
    this.#resize(this.#drawing, clamp(scale, Math.min(this.#fit(), EASY), LARGEST));
    this.#isZoomed = true;
    this.#scroller.scrollTo(x * this.#scale - left, y * this.#scale - top);
    this.#paint();
  }

  /** A point of the window, in the drawing's units. */
  #point(x: number, y: number): [number, number] {
    const box = this.#svg.getBoundingClientRect();
    return [(x - box.x) / this.#scale, (y - box.y) / this.#scale];
  }

  #view(): Box {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.#scroller;
    const [x, y, width, height] = [scrollLeft, scrollTop, clientWidth - LEFT, clientHeight - TOP].map(
      (pixels) => pixels / this.#scale,
    );
    return { x, y, width, height };
  }

  #paint(): void {
    if (!this.#drawing) return;
    const view = this.#view();
    this.#painter.paint(this.#drawing, view, this.#scale < FAR);
    this.#label(this.#drawing, view);
  }

  /** Numbers the rows and columns in view, as closely as the numbers fit. */
  #label(drawing: Drawing, view: Box): void {
    const [top, left] = place(drawing, cellAt(drawing, view.x, view.y));
    const [bottom, right] = place(drawing, cellAt(drawing, view.x + view.width, view.y + view.height));
    const every = [1, 2, 5, 10, 20, 50].find((step) => step * drawing.pitch * this.#scale >= 20) ?? 100;
    const write = (axis: SVGSVGElement, from: number, to: number, at: (line: number) => [number, number]) => {
      let labels = "";
      for (let line = from - (from % every); line <= to; line += every) {
        const [x, y] = at(line).map(Math.round);
        labels += `<text x="${x}" y="${y}">${line}</text>`;
      }
      if (axis.innerHTML !== labels) axis.innerHTML = labels;
    };
    write(this.#cols, left, right, (col) => [centre(drawing, col)[0] * this.#scale, TOP - 4]);
    write(this.#rows, top, bottom, (row) => [
      LEFT / 2,
      centre(drawing, row * drawing.width)[1] * this.#scale + 4,
    ]);
  }
}
