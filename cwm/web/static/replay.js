// Step through a recorded game, beside its review.

import { draw } from "./board.js";
import { get, post } from "./connection.js";
import { $, all, isShortcut, swap } from "./page.js";
import { Picker } from "./picker.js";

const main = document.querySelector("main");
const stops = main.dataset.stops.split(",").map(Number);
const picker = new Picker($("board"), { onChange() {} });
let at = Number(new URL(location).searchParams.get("at") ?? main.dataset.start) || 0;
let clicks = {};
let slips = {}; // the mistakes, by step
let loading = false;

function address(fields) {
  const url = new URL(location);
  for (const [name, value] of Object.entries(fields)) url.searchParams.set(name, value);
  return url;
}

/** One request at a time: while the slider is dragged, only its latest place matters. */
async function go(to) {
  at = Math.max(stops[0], Math.min(to, stops.at(-1)));
  showPlace();
  if (loading) return;
  loading = true;
  try {
    let asked;
    while (asked !== at) {
      const frame = await get(address({ part: "frame", at: (asked = at) }));
      draw(frame.regions);
      clicks = frame.clicks;
    }
    picker.point(clicks[slips[at]?.best] ?? []);
    history.replaceState(null, "", address({ at }));
    main.dataset.at = at;
  } catch (error) {
    swap({ status: "" });
    $("status").textContent = error.message;
  } finally {
    loading = false;
  }
}

function showPlace() {
  $("slider").value = stops.findLastIndex((stop) => stop <= at);
  for (const line of all("#log [data-at]")) {
    const current = Number(line.dataset.at) === at;
    if (current) $("log").scrollTop = line.offsetTop - $("log").clientHeight / 2;
    if (current) line.setAttribute("aria-current", "step");
    else line.removeAttribute("aria-current");
  }
  if (!$("curve")) return;
  const { first, last } = $("curve").dataset;
  const plot = $("plot").getBBox();
  const x = plot.x + (plot.width * Math.max(0, at - first)) / (last - first);
  for (const end of ["x1", "x2"]) $("cursor").setAttribute(end, x);
}

async function review(start) {
  try {
    const state = await (start ? post : get)(address({ part: "review" }));
    swap(state.regions);
    if (state.running) setTimeout(review, 500);
    if (!state.slips) return;
    slips = state.slips;
    for (const line of all("#log [data-at]")) {
      const slip = slips[line.dataset.at - 1];
      line.querySelector(".grade").textContent = slip ? ` A ${slip.grade}. Better: ${slip.best}` : "";
    }
    go(at);
  } catch (error) {
    swap({ review: "" });
    $("review").textContent = error.message;
  }
}

const steps = {
  first: () => go(stops[0]),
  previous: () => go(stops.findLast((stop) => stop < at) ?? at),
  next: () => go(stops.find((stop) => stop > at) ?? at),
  last: () => go(stops.at(-1)),
};
for (const [id, step] of Object.entries(steps)) $(id).onclick = step;
$("slider").oninput = () => go(stops[$("slider").value]);
if ($("seat")) $("seat").onchange = () => location.assign(address({ seat: $("seat").value }));
addEventListener("keydown", (event) => {
  const step = { ArrowLeft: "previous", ArrowRight: "next", Home: "first", End: "last" }[event.key];
  if (!step || !isShortcut(event)) return;
  event.preventDefault();
  steps[step]();
});
document.querySelector("aside").addEventListener("click", (event) => {
  const place = event.target.closest("aside [data-at]");
  if (place) go(Number(place.dataset.at));
  if (place?.matches(".turning")) $("board").scrollIntoView({ block: "nearest" });
  if (event.target.closest("[data-review]")) review(true);
  if (event.target.closest("#curve")) {
    const [first, last] = [Number($("curve").dataset.first), Number($("curve").dataset.last)];
    const plot = $("plot").getBoundingClientRect();
    const step = first + ((last - first) * (event.clientX - plot.left)) / plot.width;
    go(stops.reduce((a, b) => (Math.abs(b - step) < Math.abs(a - step) ? b : a)));
  }
});

go(at);
if ($("review")) review(new URL(location).searchParams.has("review"));
