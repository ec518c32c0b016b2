// The script of `review --html` and `solve --html`, which is bundled into `page.js` as `../html/page.ts` is.

import { BoardView } from "../html/board.js";
import { add, byId } from "../html/dom.js";
import { type Drawing, cellName, clamp } from "../html/drawing.js";

/** These mirror `page.rs`. */
interface Step {
  frame: string;
  title: string;
  lines: string[];
  clicked: number[];
  better: number | null;
  clues: number[];
  is_risky: boolean;
}
interface Film {
  name: string;
  summary: string;
  fatal: number | null;
  steps: Step[];
}

/** The code of the character for the first kind of cell, as in `svg/frames.rs`. */
const FIRST = 48;

const [stages, games] = JSON.parse(byId("data").textContent) as [Drawing[], [number, Film][]];
const [slider, chooser] = [byId<HTMLInputElement>("slider"), byId<HTMLSelectElement>("games")];
const board = new BoardView(byId("figure"));

/** The last step shows the mines, so a loss is the one before it. */
function isLoss({ fatal, steps }: Film, at: number): boolean {
  return fatal !== null && at === steps.length - 2;
}

function titleOf(stage: Drawing, film: Film, at: number): string {
  const { title } = film.steps[at];
  if (film.fatal === null || at < film.steps.length - 2) return title;
  return `${title}${isLoss(film, at) ? ", which hit" : ": lost to"} the mine at ${cellName(stage, film.fatal)}`;
}

function show(wanted: number): void {
  const [stage, film] = games[chooser.selectedIndex];
  const at = clamp(wanted, 0, film.steps.length - 1);
  const { frame, lines, clicked, better, clues } = film.steps[at];
  const fatal = at >= film.steps.length - 2 ? film.fatal : null;
  const mark = (className: string, cells: (number | null)[]) =>
    board.mark(
      className,
      cells.filter((cell) => cell !== null).map((cell) => [cell, { className }]),
    );
  slider.valueAsNumber = at;
  board.show({ ...stages[stage], cells: Array.from(frame, (kind) => kind.charCodeAt(0) - FIRST) });
  mark("chosen", clicked);
  mark("better", [better, ...clues]);
  mark("fatal", [fatal]);
  const focus = fatal ?? clicked.at(0);
  if (focus !== undefined) board.reveal(focus, 2.6);
  byId("title").textContent = titleOf(stages[stage], film, at);
  byId("title").classList.toggle("loss", fatal !== null);
  byId("lines").replaceChildren();
  for (const line of lines) add(byId("lines"), "p", line);
}

function load(): void {
  const [stage, film] = games[chooser.selectedIndex];
  byId("summary").textContent = film.summary;
  slider.max = String(film.steps.length - 1);
  byId("risky").replaceChildren();
  film.steps.forEach((step, at) => {
    if (!step.is_risky && !isLoss(film, at)) return;
    const button = add(
      byId("risky"),
      "button",
      titleOf(stages[stage], film, at),
      isLoss(film, at) ? "loss" : "",
    );
    button.onclick = () => {
      show(at);
      byId("board").scrollIntoView({ block: "nearest" });
    };
  });
  show(film.fatal === null ? 0 : film.steps.length - 2);
}

const move = (by: number) => show(slider.valueAsNumber + by);
byId("back").onclick = () => move(-1);
byId("next").onclick = () => move(1);
slider.oninput = () => move(0);
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  move(by);
};

chooser.append(...games.map(([, film]) => new Option(film.name)));
chooser.hidden = games.length < 2;
chooser.onchange = load;
load();
