// What every page does. Text from the server is either HTML that it escaped, or set as text.

export const $ = (id) => document.getElementById(id);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/** Replace each region whose HTML has changed, and give the ids of those. */
const shown = {};
export function swap(regions) {
  const changed = Object.keys(regions).filter((id) => shown[id] !== regions[id]);
  for (const id of changed) $(id).innerHTML = shown[id] = regions[id];
  return changed;
}

/** Whether a key press is meant for the page, and not for a field, a dialog or the browser. */
export function isShortcut(event) {
  const busy = event.target.closest("input, textarea, select, dialog");
  return !(busy || event.ctrlKey || event.metaKey || event.altKey);
}

// The host's key is now in a cookie. An address that is copied from here must not carry it.
const address = new URL(location);
if (address.searchParams.has("key")) {
  address.searchParams.delete("key");
  history.replaceState(null, "", address);
}

for (const time of all("time[data-seconds]")) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  time.textContent = new Date(time.dataset.seconds * 1000).toLocaleString([], style);
}
for (const button of all("[data-opens]")) {
  button.onclick = () => $(button.dataset.opens).showModal();
}
for (const dialog of all("dialog")) {
  dialog.onmousedown = ({ clientX: x, clientY: y }) => {
    const box = dialog.getBoundingClientRect();
    if (x < box.left || x > box.right || y < box.top || y > box.bottom) dialog.close();
  };
}
for (const button of all("[data-copy]")) {
  button.onclick = () => {
    button.closest("li").querySelector("input[readonly]").select();
    // The newer clipboard API needs HTTPS.
    if (document.execCommand("copy")) button.textContent = "Copied";
  };
}
for (const form of all("[data-at-once]")) form.onchange = () => form.submit();
for (const form of all("[data-confirm]")) form.onsubmit = () => confirm(form.dataset.confirm);

if ($("setup")) {
  const fit = () => {
    const seats = all("[data-seat]");
    const count = Number($("option.players")?.value ?? seats.length);
    seats.forEach((seat, index) => (seat.hidden = index >= count));
    const people = seats.filter((seat) => !seat.hidden && seat.querySelector("select").value === "human");
    $("friends").hidden = people.length < 2;
  };
  $("setup").oninput = fit;
  fit();
}
