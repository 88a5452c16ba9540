// When a board is replaced, what has moved slides from its old place, and what is new fades in.

import { all } from "./page.js";

const TIMING = { duration: 260, easing: "ease-out" };

export function animated(board, replace) {
  const places = () => new Map(all("[data-id]", board).map((item) => [item.dataset.id, [item, item.getBoundingClientRect()]]));
  const before = places();
  const changed = replace();
  if (!changed.includes(board.id) || !before.size) return changed;
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return changed;
  for (const [id, [item, now]] of places()) {
    const was = before.get(id)?.[1];
    if (!was) {
      item.animate({ opacity: [0, 1] }, TIMING);
      continue;
    }
    const scale = item.parentNode.getScreenCTM().a;
    const [x, y] = [(was.left - now.left) / scale, (was.top - now.top) / scale];
    const sameSize = Math.abs(was.width - now.width) + Math.abs(was.height - now.height) < 2;
    if (sameSize && Math.hypot(x, y) * scale > 4) item.animate({ translate: [`${x}px ${y}px`, "0 0"] }, TIMING);
  }
  return changed;
}
