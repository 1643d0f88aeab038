// Suggestions for name fields, and an editor's place on the page. Every page works without this.
"use strict";

const suggestionsUrl = document.currentScript.dataset.suggestions;

// The ARIA combobox pattern. A choice opens the entity's page ("go") or fills the field ("fill").
function suggest(input, number) {
  const box = Object.assign(document.createElement("span"), { className: "suggesting" });
  const list = Object.assign(document.createElement("ul"), { id: `suggestions-${number}`, role: "listbox", hidden: true });
  input.replaceWith(box);
  box.append(input, list);
  Object.assign(input, { role: "combobox", autocomplete: "off", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);
  let matches = [];
  let active = -1;
  let pending;

  function activate(position) {
    active = position;
    [...list.children].forEach((option, own) => (option.ariaSelected = String(own === active)));
    input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
  }

  function show(found) {
    matches = found;
    list.replaceChildren(...found.map(option));
    list.hidden = !found.length;
    input.ariaExpanded = String(!list.hidden);
    activate(-1);
  }

  function close() {
    pending?.abort();
    show([]);
  }

  function option(match, position) {
    const item = Object.assign(document.createElement("li"), { id: `${list.id}-${position}`, role: "option" });
    const note = [match.type !== "organisation" && match.type, match.note].filter(Boolean).join(" · ");
    item.append(match.label, Object.assign(document.createElement("small"), { textContent: note }));
    item.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus in the field
    item.addEventListener("click", () => choose(match));
    return item;
  }

  function choose(match) {
    close();
    if (input.dataset.suggest === "go") location.assign(match.url);
    else input.value = match.label;
  }

  input.addEventListener("input", async () => {
    pending?.abort();
    pending = new AbortController();
    try {
      const answer = await fetch(`${suggestionsUrl}?${new URLSearchParams({ q: input.value })}`, { signal: pending.signal });
      show(answer.ok ? await answer.json() : []);
    } catch (error) {
      if (error.name !== "AbortError") show([]);
    }
  });
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    if (list.hidden) return;
    if (event.key === "ArrowDown") activate((active + 1) % matches.length);
    else if (event.key === "ArrowUp") activate((active < 1 ? matches.length : active) - 1);
    else if (event.key === "Enter" && active >= 0) choose(matches[active]);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
}

document.querySelectorAll("input[data-suggest]").forEach(suggest);

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, textarea, select") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    document.querySelector("input[type=search]").focus();
  }
});

// Opening a summary's line also brings its passage into view, where the text stands beside the summary.
for (const line of document.querySelectorAll("details.line")) {
  line.addEventListener("toggle", () => {
    if (!line.open) return;
    document.querySelectorAll(".passage.shown").forEach((passage) => passage.classList.remove("shown"));
    const passages = [...line.querySelectorAll("a[href^='#']")].map((a) => document.querySelector(a.hash).parentElement);
    passages.forEach((passage) => passage.classList.add("shown"));
    if (getComputedStyle(line.closest("aside")).position === "sticky") passages[0]?.scrollIntoView({ block: "center" });
  });
}
// A link to a summary's line opens it.
const linked = document.getElementById(location.hash.slice(1));
if (linked?.matches("details")) linked.open = true;

// A decision reloads the page; go back to where the editor was.
document.addEventListener("submit", (event) => {
  if (!event.target.elements.token) return;
  sessionStorage.setItem("place", scrollY);
  event.submitter.textContent = "Saving…";
});
if (document.querySelector(".notice.done") && sessionStorage.getItem("place")) {
  scrollTo(0, Number(sessionStorage.getItem("place")));
  sessionStorage.removeItem("place");
}
