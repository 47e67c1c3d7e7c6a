// Fetches the page again, on a timer and when a form changes, and updates each element that has data-live.
import { morph } from "./morph.js";

const POLL_MS = Number(document.body.dataset.pollMs ?? 5000);
const QUICKEST_MS = 100;
const GONE = "The MC has moved this page or turned it off, so it is out of date.";
const UNREACHABLE = "The referee can't be reached, so this page may be out of date. It keeps trying.";

export const query = new URLSearchParams(location.search);
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const awaiting = () => document.querySelector("[data-awaiting]") !== null;

const trouble = document.getElementById("trouble");
let prepare = () => {};
let latest = 0; // the newest request's number. Answers to older ones are dropped
let pending = Promise.resolve();
let shown = {}; // the address and ETag of the copy on show
let hurriedAt = -Infinity;
let timer;

// `onFresh` is given each copy of the page before it is shown, and the page itself after each poll.
export function start(onFresh) {
  prepare = onFresh;
  prepare(document);
  document.addEventListener("visibilitychange", poll);
  if (awaiting()) hurry();
  else schedule();
}

// A send returns before the referee has answered. So the page then polls quickly, and slows down by degrees.
export function hurry() {
  hurriedAt = performance.now();
  schedule();
}

function schedule() {
  clearTimeout(timer);
  timer = setTimeout(poll, Math.min(POLL_MS, QUICKEST_MS + (performance.now() - hurriedAt) / 4));
}

async function poll() {
  await settled();
  if (!document.hidden) await refresh();
  schedule();
}

export function refresh(delay = 0) {
  pending = load(++latest, delay);
  return pending;
}

// Resolves once the page has been updated for the latest change to its forms.
export async function settled() {
  for (let awaited; awaited !== pending; ) await (awaited = pending);
}

async function load(turn, delay) {
  await sleep(delay);
  if (turn !== latest) return;
  const address = location.pathname + (String(query) ? `?${query}` : "");
  const headers = shown.address === address && shown.etag ? { "If-None-Match": shown.etag } : {};
  try {
    const response = await fetch(address, { headers, signal: AbortSignal.timeout(15000) });
    const html = await response.text();
    if (turn !== latest) return;
    if (response.status === 404) return stale(trouble.dataset.gone ?? GONE);
    if (response.status !== 304) {
      if (!response.ok) throw new Error(`The page answered ${response.status}`);
      show(new DOMParser().parseFromString(html, "text/html"));
      shown = { address, etag: response.headers.get("ETag") };
      if (address !== location.pathname + location.search) history.replaceState(null, "", address + location.hash);
    }
    prepare(document);
  } catch {
    if (turn === latest) stale(trouble.dataset.unreachable ?? UNREACHABLE);
  }
}

function show(page) {
  prepare(page);
  trouble.textContent = "";
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (fresh) morph(part, fresh);
  }
}

// Says why the page is out of date, and removes the composer's line, which may no longer match its form.
function stale(why) {
  shown = {};
  trouble.textContent = why;
  for (const result of document.querySelectorAll(".composer-result, #odds")) result.remove();
}
