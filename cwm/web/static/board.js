// Replace the board calmly: its scale holds, what has moved slides, and what is new fades in.

import { $, all, swap } from "./page.js";

const TIMING = { duration: 280, easing: "ease-out" };
const board = $("board");
let tallest = 0;

/** Show a frame's regions, and give the ids of those that changed. */
export function draw(regions) {
  const before = places();
  const changed = swap(regions);
  if (changed.includes("board")) {
    fit();
    if (before.size && !matchMedia("(prefers-reduced-motion: reduce)").matches) animate(before);
  }
  return changed;
}

function places() {
  const items = all("[data-id]:not([pointer-events])", board);
  const place = (item) => ({ item, label: item.getAttribute("aria-label"), to: item.transform.baseVal[0].matrix });
  return new Map(items.map((item) => [item.dataset.id, place(item)]));
}

function fit() {
  const svg = board.querySelector("svg");
  if (svg) {
    tallest = Math.max(tallest, svg.viewBox.baseVal.height / svg.viewBox.baseVal.width);
    svg.setAttribute("preserveAspectRatio", "xMidYMin");
    board.style.setProperty("--tallest", tallest);
  } else {
    const lines = board.querySelector("pre").textContent.split("\n");
    board.style.setProperty("--columns", Math.max(...lines.map((line) => line.length)));
  }
}

function animate(before) {
  for (const [id, { item, label, to }] of places()) {
    const was = before.get(id);
    const [x, y] = was ? [was.to.e - to.e, was.to.f - to.f] : [0, 0];
    if (Math.hypot(x, y) > 2) item.animate({ translate: [`${x}px ${y}px`, "0 0"] }, TIMING);
    else if (item.matches(".marked") && label !== was?.label) item.animate({ opacity: [0.3, 1] }, TIMING);
  }
}
