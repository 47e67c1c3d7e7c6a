// Sends the page's forms, each once, however often it is clicked or tried again.
import { query, refresh, settled } from "../../table/static/live.js";

const DOUBLE_CLICK_MS = 700;
const STORED = `unanswered at ${location.pathname}`;
const NO_ANSWER = "It may or may not have arrived. Send it again when the referee is back: it will not count twice.";

let busy = false;
let once = remembered();

// The server keeps the same words with the same `once` only one time. So it lasts until an answer, even over a reload.
function remembered(value) {
  try {
    if (value !== undefined) sessionStorage.setItem(STORED, value);
    return sessionStorage.getItem(STORED);
  } catch {
    return value; // storage is turned off
  }
}

const asks = () => [...document.querySelectorAll("#asks li")].map((ask) => ask.id);
const random = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

function tell(title, content) {
  document.getElementById("dialog-title").textContent = title;
  document.getElementById("dialog-text").replaceChildren(content);
  const dialog = document.getElementById("dialog");
  for (const button of dialog.querySelectorAll("[data-copy]")) button.hidden = false;
  dialog.showModal();
}

// Whether it was done. The server redirects when it has nothing to say.
async function post(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const isPost = body.has("once");
  if (isPost) body.set("once", (once = remembered(once || random())));
  try {
    const answer = await fetch(form.action, { method: "POST", body, redirect: "manual", signal: AbortSignal.timeout(20000) });
    if (answer.type === "opaqueredirect") {
      if (isPost) once = remembered("");
      return true;
    }
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    tell(page.title, page.getElementById("answer") ?? NO_ANSWER);
    return answer.ok;
  } catch {
    tell("No answer from the referee", NO_ANSWER);
    return false;
  }
}

async function send(form, button) {
  const composed = form.closest("#composer");
  if (composed) await settled();
  const asked = asks();
  if (!form.isConnected || !(await post(form, button))) return;
  if (form.closest("[data-own]")) form.reset();
  if (!form.elements.once) return refresh();
  // The next move starts from a clean form, and the answer is on the first page.
  for (const name of composed ? [...query.keys()] : ["before"]) if (name !== "character") query.delete(name);
  refresh();
  await settled();
  // A question that was there before must not hide the answer, which may be a refusal.
  const next = asks().some((id) => !asked.includes(id)) ? "asks" : "latest";
  document.getElementById(next).scrollIntoView();
  document.getElementById(`${next}-title`).focus({ preventScroll: true });
  setTimeout(refresh, 1000); // a post can have several replies
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (!form.matches("[data-sends]")) return;
  event.preventDefault();
  if (busy || (button?.dataset.confirm && !confirm(button.dataset.confirm))) return;
  document.body.classList.toggle("sending", (busy = true));
  const pause = new Promise((resolve) => setTimeout(resolve, DOUBLE_CLICK_MS));
  await Promise.allSettled([send(form, button), pause]);
  document.body.classList.toggle("sending", (busy = false));
});
