// Shows local times and copy buttons, and starts the other scripts. The page also works without scripts.
import * as composer from "./composer.js";
import * as live from "./live.js";

const LOCAL = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const RELATIVE = new Intl.RelativeTimeFormat("en");
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];

function localize(time) {
  const at = new Date(time.dateTime);
  const seconds = (Date.now() - at) / 1000;
  const unit = time.closest("#waiting") && UNITS.find(([, size]) => seconds >= size);
  time.title ||= time.textContent;
  const text = LOCAL.format(at) + (unit ? ` (${RELATIVE.format(-Math.floor(seconds / unit[1]), unit[0])})` : "");
  if (time.textContent !== text) time.textContent = text; // or a screen reader would be told of it at each poll
}

async function copy(button) {
  if (button.closest("#composer")) await live.settled();
  if (!button.isConnected) return;
  const source = button.previousElementSibling;
  button.dataset.busy ??= button.textContent; // its label, while it says what happened
  try {
    await navigator.clipboard.writeText(source.textContent);
    button.textContent = "Copied";
  } catch {
    // Over plain HTTP there is no clipboard API.
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  }
  setTimeout(() => {
    button.textContent = button.dataset.busy ?? button.textContent;
    delete button.dataset.busy;
  }, 2000);
}

document.addEventListener("click", ({ target }) => target.matches("[data-copy]") && copy(target));
composer.start();
live.start((page) => {
  page.querySelectorAll("time[datetime]").forEach(localize);
  for (const button of page.querySelectorAll("[data-copy]")) button.hidden = false;
  for (const unused of page.querySelectorAll("noscript")) unused.remove();
  composer.markOwn(page);
});
