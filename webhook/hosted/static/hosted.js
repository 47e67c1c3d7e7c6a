// One person's table page. It puts a tapped command in the box, copies results, and starts the other scripts.
import { query } from "../../table/static/live.js";
import "../../table/static/sending.js";
import "../../table/static/table.js";
import { showsAnswer } from "./controls.js";
import "./ranking.js";

const asks = () => [...document.querySelectorAll("#asks li")].map((ask) => ask.id);
let askedBefore = [];

function type(line) {
  const box = document.getElementById("text");
  box.value = line;
  box.rows = Math.min(12, line.split("\n").length + 2);
  box.focus();
  document.getElementById("typed").scrollIntoView();
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches(".types")) type(target.textContent);
  if (target.matches(".edits")) type(target.value);
  // These links are for the public page's list of what is open, which this page does not have.
  if (target.closest('a[href="#waiting"]')) {
    event.preventDefault();
    document.querySelector("#asks, #queue, #latest").scrollIntoView();
  }
  if (target.matches(".for-forum:not([open]) > summary")) {
    event.preventDefault();
    target.parentNode.open = true; // open it first: over plain HTTP, only visible text can be copied
    target.parentNode.querySelector("[data-copy]").click();
  }
});

document.addEventListener("submit", () => (askedBefore = asks()));

// After a send, clear the composer for the next move, and go to the feed's first page, where the answer will be.
document.addEventListener("sent", ({ target: form }) => {
  if (!form.elements.once) return;
  for (const name of form.closest("#composer") ? [...query.keys()] : ["skip"]) if (name !== "character") query.delete(name);
});

// Scroll to a new question if there is one, and otherwise to the referee's answer, which may be a refusal.
document.addEventListener("answered", () => {
  if (document.activeElement.matches("input, textarea") && document.activeElement.value) return; // they are typing again
  const next = asks().some((id) => !askedBefore.includes(id)) ? "asks" : "latest";
  if (next === "latest" && showsAnswer()) return;
  document.getElementById(next).scrollIntoView();
  document.getElementById(`${next}-title`).focus({ preventScroll: true });
});

document.addEventListener("change", ({ target }) => target.id === "format" && target.form.requestSubmit());
