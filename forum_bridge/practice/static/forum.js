// What a script adds to the practice forum: drafts that last, suggested lines that join them, and new replies.
"use strict";

const POLL_MS = 1500;
const form = document.querySelector("form#write");
const box = document.getElementById("text");
const notice = document.getElementById("notice");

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
  const offered = [...document.querySelectorAll("[data-line]")].map((link) => link.dataset.line);
  const lines = box.value.trimEnd().split("\n");
  if ([line, ...offered].includes(lines.at(-1))) lines.pop();
  box.value = [...lines, line].join("\n").trimStart();
  keepDraft(box.value);
  box.focus({ preventScroll: true });
  form.scrollIntoView({ block: "nearest" });
}

function startComposer() {
  const address = new URL(location.href);
  const suggested = address.searchParams.has("line") && box.defaultValue;
  if (suggested || !box.value) box.value = keepDraft();
  keepDraft(box.value);
  if (suggested) {
    address.searchParams.delete("line");
    address.hash = "";
    history.replaceState(null, "", address);
    fill(suggested);
  }
  let sending = false;
  addEventListener("pageshow", ({ persisted }) => {
    sending = false;
    if (persisted) box.value = keepDraft(); // Back must not offer a move that was posted
  });
  form.addEventListener("submit", (event) => {
    if (sending) event.preventDefault(); // a double click would roll twice
    sending = true;
    keepDraft("");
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

// Each part as the server last sent it, so that only what has changed is touched.
const served = new Map();

function remember(page) {
  for (const part of page.querySelectorAll("[data-live], #posts > article")) served.set(part.id, source(part));
}

function source(part) {
  return part.outerHTML.replace(/(<time[^>]*>)[^<]*| id="latest"/g, "$1");
}

function update(page) {
  const focused = document.activeElement;
  const formTop = form.getBoundingClientRect().top;
  const posts = document.getElementById("posts");
  let arrived = 0;
  for (const post of [...posts.children]) if (!page.getElementById(post.id)) post.remove();
  for (const part of page.querySelectorAll("[data-live], #posts > article")) {
    const shown = document.getElementById(part.id);
    if (shown && served.get(part.id) === source(part)) {
      if (part.matches("article")) shown.querySelector("time").textContent = part.querySelector("time").textContent;
      continue;
    }
    const fresh = document.importNode(part, true);
    applyStyles(fresh);
    if (shown) shown.replaceWith(fresh);
    else {
      posts.append(fresh);
      fresh.classList.add("arrived");
      arrived += 1;
    }
  }
  remember(page);
  document.getElementById("latest")?.removeAttribute("id");
  posts.lastElementChild?.querySelector("header").setAttribute("id", "latest");
  if (!focused.isConnected && focused.id) document.getElementById(focused.id)?.focus({ preventScroll: true });
  if (focused === box) scrollBy(0, form.getBoundingClientRect().top - formTop);
  if (arrived) say(arrived === 1 ? "1 new post" : `${arrived} new posts`, true);
}

function say(text, quietly) {
  notice.classList.toggle("unseen", quietly);
  notice.textContent = text;
}

async function poll() {
  // Fetching a conversation marks it read, so a hidden tab waits.
  if (!document.hidden) {
    try {
      const response = await fetch(form.action);
      if (response.redirected) form.action = response.url; // a first conversation has begun
      if (!notice.matches(".unseen")) say("", true);
      if (response.ok) update(new DOMParser().parseFromString(await response.text(), "text/html"));
    } catch {
      say("The practice forum has stopped. Run forum-bridge demo to start a new game.", false);
    }
  }
  setTimeout(poll, POLL_MS);
}

remember(document);
applyStyles(document);
if (form) {
  startComposer();
  setTimeout(poll, POLL_MS);
}
