// Replace the board calmly: its scale holds, what has moved slides, and what is new fades in.

import { fit } from "./fit.js";
import { $, all, swap } from "./page.js";

const TIMING = { duration: 320, easing: "ease-in-out" };
const MOST_FLIGHTS = 4; // more pieces than this have not moved, but been set up anew
const board = $("board");

addEventListener("resize", fit);

/** Show a frame's regions, and give the ids of those that changed. */
export function draw(regions) {
  const before = { things: things(), pieces: pieces() };
  const changed = swap(regions);
  if (!changed.includes("board")) return changed;
  fit();
  if (before.things.size && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
    slide(before.things, things());
    fly(before.pieces, pieces());
  }
  return changed;
}

function placeOf(element) {
  let [x, y] = [0, 0];
  for (let group = element; group.matches("g"); group = group.parentNode) {
    const shift = group.transform.baseVal[0]?.matrix;
    [x, y] = [x + (shift?.e ?? 0), y + (shift?.f ?? 0)];
  }
  return { element, x, y };
}

/** What keeps its id from move to move, such as cards and dice. */
function things() {
  const named = all("[data-id]:not([pointer-events], [data-kind=cell])", board);
  return new Map(named.map((item) => [item.dataset.id, { ...placeOf(item), label: item.getAttribute("aria-label") }]));
}

/** Pieces have only a look and a place. */
function pieces() {
  const found = new Map();
  for (const cell of all("[data-kind=cell]", board)) {
    all("[data-piece]", cell).forEach((piece, number) => {
      const look = piece.dataset.piece;
      found.set([cell.dataset.id, number, look].join(), { ...placeOf(piece), look });
    });
  }
  return found;
}

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const fadeIn = (element) => element.animate({ opacity: [0.15, 1] }, TIMING);
const comeFrom = (element, from, to) => element.animate({ translate: [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"] }, TIMING);

function slide(before, after) {
  for (const [id, now] of after) {
    const was = before.get(id);
    if (was && distance(was, now) > 2) comeFrom(now.element, was, now);
    else if (now.element.matches(".marked") && now.label !== was?.label) fadeIn(now.element);
  }
}

/** Each new piece comes from the nearest place that one like it has left. A copy flies above the cells. */
function fly(before, after) {
  const only = (these, others) => [...these].filter(([key]) => !others.has(key)).map(([, piece]) => piece);
  const [gone, come] = [new Set(only(before, after)), only(after, before)];
  for (const now of come) {
    const alike = come.length > MOST_FLIGHTS ? [] : [...gone].filter((was) => was.look === now.look);
    const [was] = alike.sort((a, b) => distance(a, now) - distance(b, now));
    if (!was) {
      fadeIn(now.element);
      continue;
    }
    gone.delete(was);
    const copy = now.element.ownerSVGElement.appendChild(now.element.cloneNode(true));
    copy.setAttribute("transform", `translate(${now.x} ${now.y})`);
    copy.setAttribute("pointer-events", "none");
    now.element.animate({ opacity: [0, 0] }, TIMING);
    comeFrom(copy, was, now).onfinish = () => copy.remove();
  }
}
