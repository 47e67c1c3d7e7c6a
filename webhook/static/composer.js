// Refreshes the composer in place and works its copy buttons. The server does all the working out.
(() => {
  "use strict";
  const section = () => document.getElementById("composer");
  let asked = null; // the query that the section shows, or is about to
  let latest = 0;
  let pending = Promise.resolve();

  function query() {
    const values = new URLSearchParams();
    for (const field of section().querySelectorAll("select, input:not([type=hidden])")) {
      if (field.type !== "checkbox" || field.checked) values.set(field.name, field.value);
    }
    const page = section().querySelector("input[name=page]");
    if (page) values.set("page", page.value);
    return values.toString();
  }

  function ready() {
    if (!section()) return;
    for (const button of section().querySelectorAll("[data-copy]")) button.hidden = false;
    asked = query();
  }

  function swap(fresh) {
    const { id, selectionStart, selectionEnd } = document.activeElement || {};
    const focused = section().contains(document.activeElement);
    section().replaceWith(fresh);
    ready();
    const field = focused && id && document.getElementById(id);
    if (!field) return;
    field.focus({ preventScroll: true });
    if (typeof selectionStart === "number") field.setSelectionRange(selectionStart, selectionEnd);
  }

  async function load(turn, wanted, delay) {
    await new Promise((resolve) => setTimeout(resolve, delay));
    if (turn !== latest) return;
    try {
      const answer = await fetch(`${location.pathname}?${wanted}`);
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      if (turn !== latest) return;
      const fresh = page.getElementById("composer");
      if (!answer.ok || !fresh) throw new Error(`The page answered ${answer.status}`);
      swap(fresh);
      history.replaceState(null, "", `?${wanted}${location.hash}`);
    } catch {
      if (turn !== latest) return;
      // A tag that no longer matches the form must not be copied.
      asked = null;
      for (const tag of section().querySelectorAll("textarea")) tag.value = "";
      for (const status of section().querySelectorAll("[role=status]")) {
        status.textContent = "The page could not be reached. Press Update to try again.";
      }
    }
  }

  function refresh(event) {
    const field = event.target;
    if (!field.closest?.("#composer form")) return;
    if (event.isComposing) {
      // A swap would cut the word short, so this waits for its end.
      latest += 1;
      asked = null;
      return;
    }
    if (field.name === "enemy") document.getElementById("composer-stranger").value = "";
    const wanted = query();
    if (wanted === asked) return;
    asked = wanted;
    pending = load(++latest, wanted, field.type === "text" ? 250 : 0);
  }

  async function copy(id) {
    await pending;
    const tag = document.getElementById(id);
    if (!tag?.value) return;
    let copied = true;
    try {
      await navigator.clipboard.writeText(tag.value);
    } catch {
      // Over plain HTTP there is no clipboard API.
      tag.focus();
      tag.select();
      copied = document.execCommand("copy");
    }
    document.getElementById(`copied-${id}`).textContent = copied ? "Copied." : "The tag is selected: copy it by hand.";
  }

  for (const type of ["input", "change", "compositionend"]) document.addEventListener(type, refresh);
  document.addEventListener("click", (event) => {
    const button = event.target.closest?.("#composer [data-copy]");
    if (button) copy(button.dataset.copy);
  });
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", ready);
  else ready();
})();
