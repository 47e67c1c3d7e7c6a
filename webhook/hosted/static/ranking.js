// Ranks picks as they are tapped. The ranking is kept in the page, so that a sealed pick is never in a URL.

const rankOf = (button) => Number(button.querySelector(".rank").textContent);
const taps = (form) => [...form.querySelectorAll("[data-words]")];
const ranked = (form) => taps(form).filter(rankOf).sort((one, other) => rankOf(one) - rankOf(other));

function show(form, order) {
  for (const button of taps(form)) {
    button.querySelector(".rank").textContent = order.indexOf(button) + 1 || "";
    button.setAttribute("aria-pressed", order.includes(button));
  }
  const words = order.map((button) => `${button.dataset.words} ${button.nextElementSibling?.value ?? ""}`.trim());
  const { text, to } = form.elements;
  text.value = `${text.dataset.lead} ${words.join(", ")}`;
  to.disabled = !order.length;
}

function tapped(button) {
  const { form } = button;
  const others = ranked(form).filter((each) => each !== button);
  show(form, rankOf(button) ? others : [...others.slice(0, form.elements.text.dataset.most - 1), button]);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-words]");
  if (button) tapped(button);
});
document.addEventListener("change", ({ target }) => target.closest(".ranking") && show(target.form, ranked(target.form)));
