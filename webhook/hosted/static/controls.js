// The buttons on a card: opening one's form, showing the line that it writes, and closing it.
import { query, refresh, settled } from "../../table/static/live.js";

const ANSWER = "answer";
let opener = null; // the id of the button whose form was opened last

// Joins a form's parts into a command. It must agree with `line_of` in actions.py.
function lineOf(form) {
  const parts = new FormData(form).getAll("text").map((part) => part.trim()).filter(Boolean);
  return parts.map((part) => (",:".includes(part[0]) ? part : ` ${part}`)).join("").trim();
}

async function show(what) {
  if (what) query.set("do", what);
  else query.delete("do");
  refresh();
  await settled();
}

async function open(button) {
  opener = button.id;
  await show(button.value);
  const control = document.querySelector(".control");
  control?.querySelector("select, textarea, input:not([type=hidden]), button").focus({ preventScroll: true });
  control?.scrollIntoView({ block: "nearest" });
}

async function close() {
  await show("");
  document.getElementById(opener)?.focus({ preventScroll: true });
}

export const showsAnswer = () => query.get("do") === ANSWER;

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-opens]")) return;
  event.preventDefault();
  if (event.submitter.value) open(event.submitter);
  else close();
});

document.addEventListener("keydown", ({ key }) => {
  const hasText = [...document.querySelectorAll(".control :is(textarea, [type=text])")].some((box) => box.value);
  if (key === "Escape" && query.has("do") && !hasText) close();
});

// The button that had the focus may be gone, as "Start session" is once it has worked.
document.addEventListener("answered", () => {
  if (document.activeElement === document.body) document.querySelector("#said > button")?.focus();
});

document.addEventListener("input", ({ target }) => {
  const line = target.closest(".control")?.querySelector(".line");
  if (line) line.textContent = lineOf(target.form);
});

// The answer to a card's button is shown at the foot of the screen. Other answers are shown under Latest.
document.addEventListener("sent", ({ target: form }) => {
  const isOnACard = form.closest(".control, .segments") && !form.closest("#composer");
  if (isOnACard) query.set("do", ANSWER);
  else if (showsAnswer() || form.closest(".control")) query.delete("do");
  if (isOnACard && form.closest(".control")) document.getElementById(opener)?.focus({ preventScroll: true });
});
