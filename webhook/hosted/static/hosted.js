// One person's table page: lines that type themselves, copying in one tap, and the start of the other scripts.
import "../../table/static/table.js";
import "./ranking.js";
import "./sending.js";

function type(line) {
  const box = document.getElementById("text");
  box.value = line;
  box.focus();
  document.getElementById("typed").scrollIntoView();
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches(".types")) type(target.textContent);
  // The public page's section of that name has no counterpart here.
  if (target.closest('a[href="#waiting"]')) {
    event.preventDefault();
    document.querySelector("#asks, #queue, #latest").scrollIntoView();
  }
  if (target.matches(".for-forum:not([open]) > summary")) {
    event.preventDefault();
    target.parentNode.open = true; // first: over plain HTTP, only text that is on show can be copied
    target.parentNode.querySelector("[data-copy]").click();
  }
});

document.addEventListener("change", ({ target }) => target.id === "format" && target.form.requestSubmit());
