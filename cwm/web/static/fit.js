// Fit a scene to the screen. It is laid out for a phone, so a tall one is small on a laptop and long on a phone.

import { $, all } from "./page.js";

const SMALL = 1.05; // a scale below which a scene is worth folding
const LEAST = 0.92; // the scale that two columns must have room for
const GAIN = 1.2; // by how much folding must enlarge it
const MARGIN = 6;
const board = $("board");
let tallest = 0; // of the scenes so far, so that the scale holds
let fold = null; // where the last scene was cut
let tallestHalf = 0;

export function fit() {
  const svg = board.querySelector("svg");
  if (!svg) {
    const lines = board.querySelector("pre")?.textContent.split("\n") ?? [""];
    return board.style.setProperty("--columns", Math.max(...lines.map((line) => line.length)));
  }
  const { width, height } = svg.querySelector(".ground").attributes;
  const [w, h] = [Number(width.value), Number(height.value)];
  tallest = Math.max(tallest, h);
  const cut = cutOf(svg, w, h);
  const lower = svg.querySelector(".lower");
  lower?.replaceWith(...lower.children);
  if (cut) setBeside(svg, cut, w);
  const [wide, tall] = cut ? [2 * w, tallestHalf] : [w, tallest];
  svg.setAttribute("viewBox", `0 0 ${wide} ${cut ? tall : h}`);
  svg.setAttribute("preserveAspectRatio", "xMidYMin");
  board.style.setProperty("--tallest", tall / wide);
  board.classList.toggle("folded", Boolean(cut));
}

/** The gap at which two columns would show the scene much larger than one, if there is one. */
function cutOf(svg, w, h) {
  const gaps = svg.dataset.gaps.split(" ").filter(Boolean).map(Number);
  if (!gaps.length || board.clientHeight / tallest >= SMALL) return null;
  const half = (y) => Math.max(y, h - y) + MARGIN;
  const cost = (y) => half(y) + Math.abs(y - (fold ?? y));
  const cut = gaps.reduce((a, b) => (cost(b) < cost(a) ? b : a));
  const tall = Math.max(tallestHalf, half(cut));
  const scale = Math.min(board.clientWidth / (2 * w), board.clientHeight / tall);
  if (board.clientWidth < 2 * LEAST * w || scale < (GAIN * board.clientHeight) / tallest) return null;
  [fold, tallestHalf] = [cut, tall];
  return cut;
}

function setBeside(svg, cut, w) {
  const lower = document.createElementNS(svg.namespaceURI, "g");
  lower.setAttribute("class", "lower");
  lower.setAttribute("transform", `translate(${w} ${MARGIN / 2 - cut})`);
  lower.append(...all(":scope > [data-id]", svg).filter((item) => item.transform.baseVal[0].matrix.f > cut));
  svg.append(lower);
}

/** Scroll a phone to what can be clicked, with as much as fits of the board above it. */
export function reveal() {
  const { top, bottom } = board.getBoundingClientRect();
  if (document.documentElement.scrollHeight <= innerHeight || bottom < 0) return;
  const boxes = all(".target .halo", board).map((halo) => halo.getBoundingClientRect());
  if (!boxes.length) return;
  const floor = innerHeight - document.querySelector(".prompt").offsetHeight;
  const above = Math.min(...boxes.map((box) => box.top)) - MARGIN;
  const below = Math.max(...boxes.map((box) => box.bottom)) + MARGIN - floor;
  scrollBy(0, Math.min(above, Math.max(below, Math.min(top, 0))));
}
