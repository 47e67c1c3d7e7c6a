// Sends each form that has data-sends, in order and without leaving the page.
// The form gets a "sent" event when the server has it. Then the document gets "answered", when the page shows the reply.
import { awaiting, hurry, refresh, settled, sleep } from "./live.js";

const DOUBLE_CLICK_MS = 700;
const LONGEST_WAIT_MS = 15000;
const ARRIVED_ALREADY = 409;
const STORED = `attempts at ${location.pathname}`;
const NO_ANSWER = "It may or may not have arrived. Send it again when the referee is back: it will not count twice.";

// The server ignores a second send of the same words with the same `once` token. So a send keeps its token, even
// across a reload, until the server is known to have it: then a retry can't roll twice.
const attempts = new Map(JSON.parse(stored() ?? "[]"));
let queue = Promise.resolve();
let underWay = 0;
let latest = null; // the last submission, kept briefly so that a repeat of it is ignored as a double click

function stored(value) {
  try {
    if (value !== undefined) sessionStorage.setItem(STORED, value);
    return sessionStorage.getItem(STORED);
  } catch {
    return null; // storage is turned off
  }
}

function onceFor(words) {
  if (!attempts.has(words)) attempts.set(words, crypto.getRandomValues(new Uint32Array(4)).join("-"));
  stored(JSON.stringify([...attempts]));
  return attempts.get(words);
}

function arrived(words) {
  attempts.delete(words);
  stored(JSON.stringify([...attempts]));
}

// A key that identifies what a form sends. It leaves out the tokens, which can change between retries.
function wordsOf(form, button) {
  const fields = [...new FormData(form, button)].filter(([name]) => name !== "once" && name !== "token");
  return JSON.stringify([form.action, fields]);
}

function tell(title, content) {
  document.getElementById("dialog-title").textContent = title;
  document.getElementById("dialog-text").replaceChildren(content);
  const dialog = document.getElementById("dialog");
  for (const button of dialog.querySelectorAll("[data-copy]")) button.hidden = false;
  if (!dialog.open) dialog.showModal();
}

// Returns whether the form was accepted. The server answers with a redirect, or with a message to show in a dialog.
async function post(action, body, words) {
  if (body.has("once")) body.set("once", onceFor(words));
  try {
    const response = await fetch(action, { method: "POST", body, redirect: "manual", signal: AbortSignal.timeout(20000) });
    const redirected = response.type === "opaqueredirect";
    if (redirected || response.status === ARRIVED_ALREADY) arrived(words);
    if (redirected) return true;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const answer = page.getElementById("answer");
    tell(answer?.dataset.title ?? page.title, answer ?? NO_ANSWER);
    return response.ok;
  } catch {
    tell("No answer from the referee", NO_ANSWER);
    return false;
  }
}

async function send(form, button) {
  if (form.closest("#composer")) await settled(); // its line may be behind its fields
  if (!form.isConnected) return; // the composer now shows why the referee would refuse it
  const words = wordsOf(form, button);
  const body = new URLSearchParams(new FormData(form, button));
  queue = queue.then(() => post(form.action, body, words));
  if (await queue) {
    const typedMore = form.isConnected && wordsOf(form, button) !== words;
    if (form.closest("[data-own]") && !typedMore) form.reset();
    form.dispatchEvent(new Event("sent", { bubbles: true }));
    if (body.has("once")) announceAnswer();
  }
  refresh();
  await settled();
}

async function announceAnswer() {
  hurry();
  const deadline = Date.now() + LONGEST_WAIT_MS;
  do await sleep(50).then(settled);
  while (awaiting() && Date.now() < deadline);
  document.dispatchEvent(new Event("answered"));
}

// Ignore the second click of a double click: by then, another button may have moved under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("[data-sends] button")?.type === "submit") event.preventDefault();
});

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (!form.matches("[data-sends]")) return;
  event.preventDefault();
  const submitted = { words: wordsOf(form, button) };
  if (latest?.words === submitted.words || (button?.dataset.confirm && !confirm(button.dataset.confirm))) return;
  latest = submitted;
  document.body.classList.toggle("sending", ++underWay > 0);
  await Promise.allSettled([send(form, button), sleep(DOUBLE_CLICK_MS)]);
  if (latest === submitted) latest = null;
  document.body.classList.toggle("sending", --underWay > 0);
});
