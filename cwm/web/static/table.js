// A seat at a table: show each frame, and send what the person asks for.

import { draw } from "./board.js";
import { connect, post } from "./connection.js";
import { reveal } from "./fit.js";
import { $, all, isShortcut } from "./page.js";
import { Picker } from "./picker.js";

const SHOWN_MOVES = 150;
const FINISHES = 3;
const LATEST = 3;
const PATIENCE = 150; // ms
const main = document.querySelector("main");
const playing = Boolean($("moves"));
const heading = document.title;
const picker = new Picker($("board"), { onMove: play, onChange: showTargets });
let frame = { moves: [], clicks: {}, leave: {} };
let sent = false; // a move is on its way
let trouble = ""; // what stands in the status line in place of the game
const questions = new Map(); // those being answered, by name and position
let wanted = null; // the one that was asked last
let byKeyboard = false;
let alertTimer;

const myTurn = () => frame.moves.length > 0 && !sent && !trouble;

function show(next) {
  const [before, hadTrouble] = [frame, trouble];
  trouble = next.closed ? (next.fault ?? "The host has closed this table.") : (next.fault ?? "");
  if (next.stamp) frame = next;
  const moved = frame.stamp !== before.stamp;
  if (moved) sent = false;
  const lastHeard = Number(all("#log [data-number]").at(-1)?.dataset.number ?? -1);
  const changed = draw(frame.regions ?? {});
  if (changed.includes("log")) showLatest();
  for (const seat of all("[data-seat]")) {
    seat.querySelector(".away").hidden = !next.away?.includes(Number(seat.dataset.seat));
  }
  if ("host" in next && $("lapsed")) showHosting(next, before);
  if (frame.notice && (moved || frame.notice !== before.notice)) say(frame.notice);
  if (moved) {
    const news = all("#log [data-number]").filter((line) => Number(line.dataset.number) > lastHeard);
    $("spoken").textContent = [...news.slice(-6).map((line) => line.textContent), frame.status].join(". ");
  }
  if (moved && playing) {
    $("advice").hidden = true;
    $("search").value = "";
    if (!frame.drawn) $("chooser").open = true;
  }
  main.classList.toggle("undrawn", frame.drawn === false);
  if (moved || trouble !== hadTrouble) offer();
  else picker.paint();
  showChoices();
  main.dataset.stamp = frame.stamp ?? "";
}

/** The host's key ends with its server, and a page may outlive both. */
function showHosting({ host, reports }, before) {
  $("reports").hidden = !(host && reports);
  $("reports").firstChild.textContent = `${reports} ${reports === 1 ? "report" : "reports"} of a wrong rule`;
  if (host && reports > before.reports) say("A player has reported a wrong rule. It is under Invite.");
  $("lapsed").hidden = host;
  for (const control of all("[data-host]")) control.hidden = !host;
}

/** A phone has no room for the log beside the board, so one's last move and all since stand below it. */
function showLatest() {
  $("log").scrollTop = $("log").scrollHeight;
  const lines = all("#log [data-number]");
  const from = playing ? Math.max(0, lines.findLastIndex((line) => line.matches(".mine"))) : -LATEST;
  const news = lines.slice(from).map(({ className, textContent }) =>
    Object.assign(document.createElement("span"), { className, textContent: textContent.trim() }),
  );
  if (news[0]?.textContent !== $("latest").firstChild?.textContent) $("latest").scrollTop = 0;
  $("latest").replaceChildren(...news);
  showMore();
}

function showMore() {
  const { scrollTop, clientHeight, scrollHeight } = $("latest");
  $("latest").classList.toggle("more", scrollTop + clientHeight < scrollHeight - 2);
}

function offer() {
  picker.offer(myTurn() ? frame.clicks : {}, frame.twins);
  const adrift = [document.body, $("status")].includes(document.activeElement);
  if (byKeyboard && adrift && myTurn() && !picker.focus()) $("search").focus({ preventScroll: true });
}

function showTargets() {
  showChoices();
  if (playing && $("advice").hidden && !$("chooser").open) reveal();
}

function showChoices() {
  const begun = picker.path.length > 0;
  const status = trouble || (begun ? "Finish your move" : frame.status);
  if (status) $("status").textContent = status;
  $("status").className = trouble ? "trouble" : myTurn() ? "mine" : frame.over ? "over" : "busy";
  document.title = (myTurn() ? "Your move · " : "") + heading;
  $("ending").hidden = !frame.over;
  $("cancel").hidden = !begun;
  const open = new Set(picker.open);
  $("finishes").replaceChildren(...(begun && open.size <= FINISHES ? [...open].map(moveButton) : []));
  if (!playing) return;
  for (const id of ["hint", "why"]) $(id).disabled = !(myTurn() && frame.leave.hints);
  $("undo").disabled = !(frame.undo && frame.leave.undo && !trouble);
  const forbidden = Object.keys(frame.leave).filter((name) => !frame.leave[name]);
  $("forbidden").hidden = !forbidden.length;
  $("forbidden").textContent = `The host has not allowed ${forbidden.join(" or ")}.`;
  const found = matches().filter((move) => !begun || open.has(move));
  const rest = found.length - SHOWN_MOVES;
  const none = myTurn() ? "No legal move fits." : "It is not your turn.";
  const note = rest > 0 ? `and ${rest} more. Type to narrow them down.` : found.length ? "" : none;
  $("count").textContent = myTurn() ? `(${frame.moves.length})` : "";
  const focused = $("moves").querySelector(":focus")?.dataset.action;
  $("moves").replaceChildren(...found.slice(0, SHOWN_MOVES).map(moveButton), note);
  all("#moves button").find((button) => button.dataset.action === focused)?.focus();
}

function matches() {
  const words = $("search").value.toLowerCase().split(/\s+/);
  return myTurn() ? frame.moves.filter((move) => words.every((word) => move.toLowerCase().includes(word))) : [];
}

function moveButton(move) {
  const button = document.createElement("button");
  button.textContent = button.dataset.action = move;
  return button;
}

function say(words) {
  $("alert").textContent = words;
  $("alert").hidden = false;
  clearTimeout(alertTimer);
  alertTimer = setTimeout(() => ($("alert").hidden = true), 6000);
}

const request = (name, fields) => post(`${main.dataset.link}/${name}`, { stamp: frame.stamp, ...fields });

async function play(action) {
  if (!myTurn()) return;
  const { stamp } = frame;
  sent = true;
  // A quick answer repaints the board anyway, and painting it twice would delay that.
  setTimeout(() => sent && frame.stamp === stamp && picker.offer({}), PATIENCE);
  try {
    await request("move", { action });
  } catch (error) {
    say(error.message);
    if (frame.stamp !== stamp) return;
    sent = false;
    offer();
  }
}

async function consult(name) {
  const { stamp } = frame;
  const question = (wanted = `${name} ${stamp}`);
  const current = () => frame.stamp === stamp && wanted === question;
  if (!questions.has(question)) questions.set(question, request(name));
  $("advice").textContent = "Thinking. The first answer in a game can take a minute.";
  $("advice").hidden = false;
  try {
    const answer = await questions.get(question);
    if (!current()) return;
    $("advice").innerHTML = answer.html;
    picker.advise(answer.action);
  } catch (error) {
    if (current()) $("advice").textContent = error.message;
  } finally {
    questions.delete(question);
  }
}

// The second click of a double click must not land on the next position.
let firstClickAt;
main.addEventListener(
  "click",
  (event) => {
    if (event.detail > 1 && firstClickAt !== frame.stamp) event.stopPropagation();
    else firstClickAt = frame.stamp;
  },
  { capture: true },
);
main.addEventListener("click", (event) => {
  const action = event.target.closest("[data-action]")?.dataset.action;
  if (action !== undefined) play(action);
});
addEventListener("pointerdown", () => (byKeyboard = false));
new ResizeObserver(showLatest).observe($("log"));
addEventListener("resize", () => picker.paint());
addEventListener("keydown", () => (byKeyboard = true), { capture: true });
addEventListener("keydown", (event) => {
  const press = (id) => () => $(id)?.click();
  const keys = {
    Escape: () => picker.cancel(),
    Backspace: () => picker.back(),
    h: press("hint"),
    w: press("why"),
    u: press("undo"),
    r: () => $("rules").showModal(),
    "/": () => playing && ($("chooser").open = true) && $("search").focus(),
  };
  if (!isShortcut(event) || event.repeat || !keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
});
$("latest").onscroll = showMore;
$("cancel").onclick = () => picker.cancel();
if ($("again")) $("again").onclick = () => post($("again").dataset.link).catch((error) => say(error.message));

if (playing) {
  $("hint").onclick = () => consult("hint");
  $("why").onclick = () => consult("why");
  $("undo").onclick = () => request("undo").catch((error) => say(error.message));
  $("search").oninput = showChoices;
  $("finder").onsubmit = (event) => {
    event.preventDefault();
    const [typed, found] = [$("search").value.trim(), matches()];
    if (found.includes(typed)) play(typed);
    else $("moves").querySelector("button")?.focus();
  };
  $("renaming").onsubmit = (event) => {
    event.preventDefault();
    $("naming").close();
    request("name", { name: $("name").value }).catch((error) => say(error.message));
  };
  $("reporting").onsubmit = async (event) => {
    event.preventDefault();
    try {
      const { command } = await request("report", { problem: $("problem").value });
      $("problem").value = "";
      $("reported").textContent = command ? `Noted. To correct the game: ${command}` : "Noted for the host.";
    } catch (error) {
      $("reported").textContent = error.message;
    }
  };
}

connect(main.dataset.link, {
  onFrame: show,
  onLost: () => show({ fault: "The connection is lost. Trying again; your moves so far are kept." }),
});
