// Sends each change of the composer to the server, and remembers whose character is the viewer's.
import { query, refresh } from "./live.js";

const TYPING_MS = 250;
const KEY = `character at ${location.pathname}`;

function remembered(character) {
  try {
    if (character) localStorage.setItem(KEY, character);
    return localStorage.getItem(KEY);
  } catch {
    return null; // storage is turned off
  }
}

export function markOwn(page) {
  for (const row of page.querySelectorAll("[data-glance]")) {
    row.classList.toggle("own", row.dataset.glance === query.get("character"));
  }
}

// The query keeps the values of fields that have left the form. So choosing a move with no Enemy does not forget it.
function changed({ target: field }) {
  if (!field.closest("[data-composes]")) return;
  const value = field.type === "checkbox" && !field.checked ? "" : field.value;
  if (value === query.get(field.name)) return;
  const form = field.form.elements;
  if (field.name === "enemy") set(form.stranger, "");
  if (field.name === "stranger") set(form.enemy, "");
  if (field.name === "character") remembered(value);
  if (form.character) query.set("character", form.character.value);
  query.set(field.name, value);
  refresh(field.type === "text" ? TYPING_MS : 0);
}

function set(field, value) {
  field.value = value;
  query.set(field.name, value);
}

function isTouched(field) {
  if (field.options) return !field.selectedOptions[0]?.defaultSelected;
  return field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

export function start() {
  const touched = [...document.querySelectorAll("[data-composes] :is(input, select)")].filter(isTouched);
  for (const type of ["input", "change"]) document.addEventListener(type, changed);
  document.addEventListener("submit", (event) => event.target.matches("[data-composes]") && event.preventDefault());
  if (!query.has("character") && remembered()) {
    query.set("character", remembered());
    refresh();
  }
  // On a slow connection, people may have changed fields before this script was loaded.
  for (const target of touched) changed({ target });
}
