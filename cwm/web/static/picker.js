// Turns clicks on the board into a move. It is told the clicks of each legal move, and knows no rule.

import { all } from "./page.js";

const SVG = "http://www.w3.org/2000/svg";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Picker {
  #clicks = [];
  #twins = new Map();
  #advised = [];
  path = [];

  constructor(board, { onMove, onChange }) {
    Object.assign(this, { board, onMove, onChange });
    board.addEventListener("click", (event) => this.#click(event));
    board.addEventListener("keydown", (event) => this.#key(event));
  }

  /** Offer these moves, as lists of ids by name. A click on one of the `twins` counts as one on another id. */
  offer(clicks, twins = {}) {
    this.#twins = new Map(Object.entries(twins));
    this.#clicks = Object.entries(clicks);
    this.#advised = [];
    this.#walk([]);
  }

  advise(move) {
    this.point(this.#clicks.find(([name]) => name === move)?.[1] ?? []);
  }

  /** Number these items as advice. */
  point(ids) {
    this.#advised = ids;
    this.#walk([]);
  }

  cancel() {
    this.#walk([]);
  }

  back() {
    this.#walk(this.path.slice(0, -1));
  }

  /** The names of the moves that the clicks so far can still become. */
  get open() {
    return this.#after(this.path).map(([name]) => name);
  }

  focus() {
    const target = this.board.querySelector(".target.advised") ?? this.board.querySelector(".target");
    target?.focus({ preventScroll: true });
    return Boolean(target);
  }

  /** Set the classes, roles and numbers on the board's items. */
  paint() {
    const targets = this.#targets(this.path);
    const onAdvice = this.path.every((id, index) => id === this.#advised[index]);
    const advised = onAdvice ? this.#advised : [];
    all(".badge", this.board).forEach((old) => old.remove());
    this.board.classList.toggle("begun", this.path.length > 0);
    const items = new Map(all("[data-id]", this.board).map((item) => [item.dataset.id, item]));
    for (const [id, item] of items) {
      const [target, chosen] = [targets.has(id), this.path.includes(id)];
      item.classList.toggle("target", target);
      item.classList.toggle("twin", targets.has(this.#twins.get(id)));
      item.classList.toggle("chosen", chosen);
      item.classList.toggle("advised", advised.includes(id));
      item.setAttribute("role", target ? "button" : "img");
      if (target) item.setAttribute("tabindex", 0);
      else item.removeAttribute("tabindex");
      if (target && chosen) item.setAttribute("aria-pressed", true);
      else item.removeAttribute("aria-pressed");
    }
    const numbered = advised.length ? advised : this.path.length > 1 ? this.path : [];
    for (const id of new Set(numbered)) {
      const steps = numbered.flatMap((each, index) => (each === id ? [index + 1] : []));
      const words = advised.length === 1 ? "★" : steps.join(",");
      if (items.has(id)) this.#badge(items.get(id), words, advised.length > 0);
    }
  }

  #after(path) {
    return this.#clicks.filter(([, ids]) => path.every((id, index) => id === ids[index]));
  }

  #targets(path) {
    return new Set(this.#after(path).map(([, ids]) => ids[path.length]));
  }

  #walk(path) {
    const hadFocus = this.board.querySelector(":focus-visible");
    const whole = path.length && this.#after(path).find(([, ids]) => ids.length === path.length);
    this.path = path;
    if (whole) return this.onMove(whole[0]);
    this.paint();
    if (hadFocus && !hadFocus.matches(".target")) this.focus();
    this.onChange();
  }

  #click(event) {
    if (!this.#clicks.length) return;
    const clicked = event.target.closest("[data-id]")?.dataset.id;
    const id = this.#twins.get(clicked) ?? clicked;
    if (this.#targets(this.path).has(id)) this.#walk([...this.path, id]);
    else if (id === this.path.at(-1)) this.back();
    else this.#walk(this.#instead(id));
  }

  /** The path with `id` in place of an earlier choice. A change of mind never plays a move. */
  #instead(id) {
    const paths = this.path.map((_, kept) => [...this.path.slice(0, kept), id]);
    return paths.findLast((path) => this.#after(path).some(([, ids]) => ids.length > path.length)) ?? [];
  }

  #key(event) {
    const item = event.target.closest(".target");
    if (!item) return;
    if (event.key === "Enter" || event.key === " ") this.#walk([...this.path, item.dataset.id]);
    else if (ARROWS[event.key]) this.#nearest(item, ARROWS[event.key])?.focus();
    else return;
    event.preventDefault();
  }

  #nearest(item, [dx, dy]) {
    const [x, y] = middle(item);
    const ahead = all(".target", this.board).flatMap((other) => {
      const [u, v] = middle(other);
      const [along, across] = [(u - x) * dx + (v - y) * dy, Math.abs((u - x) * dy + (v - y) * dx)];
      return along > 1 ? [[along + 3 * across, other]] : [];
    });
    return ahead.sort((a, b) => a[0] - b[0])[0]?.[1];
  }

  #badge(item, words, advice) {
    const svg = item.ownerSVGElement;
    const toBoard = svg.getScreenCTM().inverse();
    const box = boxOf(item);
    const onCard = item.dataset.kind === "card"; // whose rank is in the upper corner
    const corner = onCard ? [box.left + 11, box.bottom - 5] : [box.left + 5, box.top + 3];
    const { x, y } = new DOMPoint(...corner).matrixTransform(toBoard);
    const half = 7 + 3 * words.length;
    const make = (tag, attributes) => {
      const element = document.createElementNS(SVG, tag);
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      return element;
    };
    const place = `translate(${x} ${y}) scale(${toBoard.a})`;
    const badge = make("g", { class: advice ? "badge advice" : "badge", transform: place, "aria-hidden": true });
    badge.append(make("rect", { x: -half, y: -10, width: 2 * half, height: 20, rx: 10 }), make("text", { y: 4.5 }));
    badge.lastChild.textContent = words;
    svg.append(badge);
  }
}

/** Without the part of a card that lies below the next. */
const boxOf = (item) => item.querySelector(".halo").getBoundingClientRect();

function middle(item) {
  const box = boxOf(item);
  return [box.left + box.width / 2, box.top + box.height / 2];
}
