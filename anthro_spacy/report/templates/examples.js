"use strict";
// Filters the examples that are in the page already, by what the address says. It writes no markup.
const PAGE = 10;
const PREFIX = "#examples?";
const section = document.getElementById("examples");
const form = document.getElementById("filters");
const controls = Array.from(form.querySelectorAll("[name]"));
const list = document.getElementById("example-list");
const more = document.getElementById("more");
const fold = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .replace(/[‘’]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/\s+/g, " ")
    .toLowerCase();
const examples = Array.from(list.children, (element) => ({
  element,
  filters: new Map(Object.entries(JSON.parse(element.dataset.filters))),
  text: fold(element.querySelector("p").textContent),
}));
let wanted = new URLSearchParams();
let limit = PAGE;

function show() {
  // A search is one phrase, unless quotation marks part it into several.
  const phrases = fold(wanted.get("search") ?? "").split('"').map((phrase) => phrase.trim());
  const chosen = Array.from(wanted).filter(([name]) => name !== "search");
  let matches = 0;
  for (const { element, filters, text } of examples) {
    const fits =
      chosen.every(([name, value]) => filters.get(name)?.includes(value)) &&
      phrases.every((phrase) => text.includes(phrase));
    element.hidden = !fits || ++matches > limit;
  }
  more.hidden = matches <= limit;
  const [shown, all] = [Math.min(limit, matches), matches].map((n) => n.toLocaleString("en"));
  const stated = Array.from(wanted, ([name, value]) => `${name} “${value}”`).join(", ");
  document.getElementById("matches").textContent =
    (matches ? `Showing ${shown} of ${all}.` : "No example matches.") +
    (stated && ` Filtered by ${stated}.`);
}

function readAddress() {
  wanted = new URLSearchParams(location.hash.startsWith(PREFIX) ? location.hash.slice(PREFIX.length) : "");
  for (const control of controls) control.value = wanted.get(control.name) ?? "";
  limit = PAGE;
  show();
}

function writeAddress() {
  wanted = new URLSearchParams(controls.filter((c) => c.value).map((c) => [c.name, c.value]));
  limit = PAGE;
  show();
  history.replaceState(null, "", PREFIX + wanted);
}

function focusOn(element) {
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

function goTo(part) {
  part.scrollIntoView();
  focusOn(part.querySelector("h2"));
}

function followAddress() {
  readAddress();
  if (location.hash.startsWith(PREFIX)) goTo(section);
}

form.addEventListener("input", writeAddress);
form.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("clear").addEventListener("click", () => {
  for (const control of controls) control.value = "";
  writeAddress();
});
more.addEventListener("click", () => {
  const shown = limit;
  limit += 5 * PAGE;
  show();
  if (more.hidden) focusOn(list.querySelectorAll("li:not([hidden])")[shown]);
});
document.addEventListener("click", (event) => {
  const address = event.target.closest("a[href^='#']")?.getAttribute("href");
  if (address === location.hash && address.startsWith(PREFIX)) {
    goTo(section);
  } else if (address && wanted.size && !address.startsWith(PREFIX)) {
    // Moving about the page leaves the filters in the address.
    event.preventDefault();
    goTo(document.querySelector(address));
  }
});
addEventListener("hashchange", followAddress);
// Going back to the page restores the controls, after this script has run.
addEventListener("pageshow", readAddress);
readAddress();
form.hidden = list.hidden = false;
if (wanted.size) goTo(section);
