// The practice forum's script. It saves drafts, adds suggested commands to them, and shows new replies.
import * as live from "../table/static/live.js";
import "../table/static/sending.js";

const form = document.querySelector("form#write");
const box = document.getElementById("text");

// The pages' policy forbids style attributes, so a post's colours and sizes arrive as data.
function applyStyles(root) {
  for (const element of root.querySelectorAll("[data-style]")) element.style.cssText = element.dataset.style;
}

function keepDraft(text) {
  try {
    const key = `draft ${form.dataset.member} ${form.dataset.box}`;
    if (text !== undefined) sessionStorage.setItem(key, text);
    return sessionStorage.getItem(key) ?? "";
  } catch {
    return ""; // storage is turned off
  }
}

// A second suggestion replaces the first, and the story that was typed stays.
function fill(line) {
  const suggestions = [...document.querySelectorAll("[data-line]")].map((link) => link.dataset.line);
  const lines = box.value.trimEnd().split("\n");
  if ([line, ...suggestions].includes(lines.at(-1))) lines.pop();
  box.value = [...lines, line].join("\n").trimStart();
  keepDraft(box.value);
  box.focus({ preventScroll: true });
  form.scrollIntoView({ block: "nearest" });
}

function startComposer() {
  const suggested = live.query.has("line") && box.defaultValue;
  const draft = suggested || !box.value ? keepDraft() : box.value;
  box.defaultValue = ""; // so that resetting the form after a post empties the box
  box.value = keepDraft(draft) || draft;
  if (suggested) {
    live.query.delete("line");
    history.replaceState(null, "", `?${live.query}`);
    fill(suggested);
  }
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) box.value = keepDraft(); // after Back, the box must not hold a move that was posted
  });
  form.addEventListener("sent", () => keepDraft(box.value));
  document.addEventListener("answered", () => {
    const answer = document.querySelector("#confirmation > *") ?? document.querySelector("#posts > :last-child");
    answer?.scrollIntoView({ block: "nearest" });
  });
  box.addEventListener("input", () => keepDraft(box.value));
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-line]");
    if (link?.dataset.box !== form.dataset.box || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    fill(link.dataset.line);
  });
}

applyStyles(document);
if (form) {
  startComposer();
  live.start((page) => page === document && applyStyles(page));
}
