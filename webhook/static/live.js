// Keeps the page in step with the game and with its forms. The server does all the working out.
import { morph } from "./morph.js";

const POLL_MS = 5000;
const GONE = "The MC has moved this page or turned it off, so it is out of date.";
const LIVE = ["top", "jump", "main"];

export const query = new URLSearchParams(location.search);
let prepare = () => {};
let latest = 0; // the only request whose answer may be shown
let pending = Promise.resolve();

// `onFresh` is given each copy of the page before it is shown.
export function start(onFresh) {
  prepare = onFresh;
  prepare(document);
  const poll = () => pending.then(() => document.hidden || refresh());
  const again = () => setTimeout(() => poll().then(again), POLL_MS);
  document.addEventListener("visibilitychange", poll);
  again();
}

export function refresh(delay = 0) {
  pending = load(++latest, delay);
  return pending;
}

// Resolves once the page shows what its forms say.
export async function settled() {
  for (let awaited; awaited !== pending; ) await (awaited = pending);
}

async function load(turn, delay) {
  await new Promise((resolve) => setTimeout(resolve, delay));
  if (turn !== latest) return;
  const search = String(query) ? `?${query}` : "";
  try {
    const answer = await fetch(location.pathname + search, { signal: AbortSignal.timeout(15000) });
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    if (turn !== latest) return;
    if (answer.status === 404) return stale(document.getElementById("trouble").dataset.gone ?? GONE);
    if (!answer.ok) throw new Error(`The page answered ${answer.status}`);
    prepare(page);
    for (const id of LIVE) morph(document.getElementById(id), page.getElementById(id));
    if (search !== location.search) history.replaceState(null, "", search + location.hash);
  } catch {
    if (turn === latest) stale("The referee can't be reached, so this page may be out of date. It keeps trying.");
  }
}

// A tag that may not match its form must not be copied.
function stale(why) {
  document.getElementById("trouble").textContent = why;
  for (const result of document.querySelectorAll(".composer-result, #odds")) result.remove();
}
