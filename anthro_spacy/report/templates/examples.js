"use strict";
// Filters the examples that are in the page already. It writes no markup.
const PAGE = 10;
const form = document.getElementById("filters");
const list = document.getElementById("example-list");
const more = document.getElementById("more");
const fold = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'").toLowerCase();
const examples = Array.from(list.children, (element) => ({
  element,
  facets: JSON.parse(element.dataset.facets),
  text: fold(element.textContent),
}));
let limit = PAGE;

function update() {
  const words = fold(form.elements.search.value).split(/\s+/);
  const filters = Array.from(form.querySelectorAll("[data-facet]")).filter((f) => f.value);
  let matches = 0;
  for (const { element, facets, text } of examples) {
    const fits =
      filters.every((filter) => facets[filter.name].includes(filter.value)) &&
      words.every((word) => text.includes(word));
    element.hidden = !fits || ++matches > limit;
  }
  more.hidden = matches <= limit;
  document.getElementById("matches").textContent = matches
    ? `Showing ${Math.min(limit, matches).toLocaleString("en")} of ${matches.toLocaleString("en")}.`
    : "No example matches.";
}

form.addEventListener("input", () => {
  limit = PAGE;
  update();
});
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => {
  limit += 5 * PAGE;
  update();
});
// Going back to the page restores the controls, after this script has run.
addEventListener("pageshow", update);
update();
form.hidden = list.hidden = false;
