"use strict";
const undecided = document.querySelector("input[type=checkbox]");
const status = document.querySelector("[role=status]");
let sent = Promise.resolve();

// One after another, so that "add" cannot be overtaken by "next". The program, not the page, loads the next page.
function send(button) {
  const asked = { at: document.body.dataset.at, do: button.dataset.do, item: button.dataset.item ?? "" };
  const query = new URLSearchParams({ ...asked, undecided: undecided?.checked ?? false });
  sent = sent.then(() => fetch(`/act?${query}`)).catch(() => {});
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  // The second half of a double click would land on the next page's button, or undo the first half.
  if (!button || event.detail > 1) return;
  send(button);
  const done = button.dataset.do;
  if (done === "details") {
    const details = document.getElementById(button.getAttribute("aria-controls"));
    details.hidden = !details.hidden;
    button.setAttribute("aria-expanded", !details.hidden);
    details.firstElementChild.scrollIntoView({ block: "nearest" });
  } else if (done === "add" || done === "remove") {
    const next = (button.dataset.do = done === "add" ? "remove" : "add");
    button.firstElementChild.textContent = button.dataset[next];
    status.textContent = status.dataset[next];
  }
});

undecided?.addEventListener("change", () => {
  status.textContent = undecided.checked ? status.dataset.help : "";
});

document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // With a layout that has no Latin letters, or shifted digits, the key's place stands in for its letter.
  const key = /^[a-z0-9]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace(/^(Key|Digit)/, "");
  document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`)?.click();
});
