// Local times and copy buttons. The page is complete without them.
"use strict";
(() => {
  const local = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  const relative = new Intl.RelativeTimeFormat("en");
  const units = [["day", 86400], ["hour", 3600], ["minute", 60]];

  for (const time of document.querySelectorAll("time[datetime]")) {
    const at = new Date(time.dateTime);
    const seconds = (Date.now() - at) / 1000;
    const unit = time.closest("#waiting") && units.find(([, size]) => seconds >= size);
    time.title = time.textContent;
    time.textContent = local.format(at) + (unit ? ` (${relative.format(-Math.floor(seconds / unit[1]), unit[0])})` : "");
  }

  for (const code of document.querySelectorAll(".copyable > .to-type")) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
    button.setAttribute("aria-live", "polite");
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(code.textContent);
        button.textContent = "Copied";
      } catch {
        // Over plain HTTP there is no clipboard.
        getSelection().selectAllChildren(code);
        button.textContent = "Selected";
      }
      setTimeout(() => (button.textContent = "Copy"), 2000);
    });
    code.after(button);
  }
})();
