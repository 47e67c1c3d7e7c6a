// Makes an element match a fresh copy while touching only what differs, so that focus, a caret and an open list survive.

// Attributes that the reader or a script sets, and that the server's copy must not undo.
const READERS_OWN = new Set(["open", "style"]);

export function morph(shown, fresh) {
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
    return;
  }
  // An element with data-own holds what the reader has typed or tapped, so it is left alone.
  if (shown.matches("[data-busy], [data-own]") || shown.isEqualNode(fresh)) return;
  const { value, checked } = fresh; // read first: its children may be moved out of it
  copyAttributes(shown, fresh);
  copyChildren(shown, fresh);
  if (shown.matches("select, textarea, input") && shown.value !== value) shown.value = value;
  if (shown.type === "checkbox") shown.checked = checked;
}

function copyAttributes(shown, fresh) {
  for (const name of shown.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !READERS_OWN.has(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (shown.getAttribute(name) !== value && name !== "style") shown.setAttribute(name, value);
  }
}

// Children are matched by id if they have one, and otherwise in order. None is moved, since it would lose the focus.
function copyChildren(shown, fresh) {
  const kind = (node) => `${node.nodeName}#${node.id ?? ""}`;
  const unmatched = [...shown.childNodes];
  const wanted = [...fresh.childNodes];
  // A child with data-stays keeps its place, wherever the server would now put it.
  for (const old of shown.querySelectorAll(":scope > [data-stays]")) {
    const at = wanted.findIndex((node) => node.id === old.id);
    if (at >= 0) morph(unmatched.splice(unmatched.indexOf(old), 1)[0], wanted.splice(at, 1)[0]);
  }
  const ids = new Set(wanted.map(kind));
  for (const node of wanted) {
    while (unmatched[0]?.id && !ids.has(kind(unmatched[0]))) unmatched.shift().remove();
    const at = node.id ? unmatched.findIndex((old) => kind(old) === kind(node)) : 0;
    if (unmatched[at] && kind(unmatched[at]) === kind(node)) {
      for (const skipped of unmatched.splice(0, at)) skipped.remove();
      morph(unmatched.shift(), node);
    } else shown.insertBefore(node, unmatched[0] ?? null);
  }
  for (const left of unmatched) left.remove();
}
