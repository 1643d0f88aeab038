// Turns the query form into YASGUI's editor and result viewer. Its tabs and endpoint chooser are left out, and its
// completers are off, so nothing but this form's endpoint is ever asked.
"use strict";

const form = document.getElementById("query");
const field = form.elements.query;
const progress = document.getElementById("progress");
const prefixes = JSON.parse(form.dataset.prefixes);
const { base, home } = form.dataset;

Yasgui.Yasqe.defaults.autocompleters = []; // a list given as an option would be merged with the default one
const editor = new Yasgui.Yasqe(document.getElementById("editor"), {
  value: field.value,
  requestConfig: { endpoint: form.action },
  persistenceId: null,
  consumeShareLink: null,
  createShareableLink: null,
  showQueryButton: false,
  editorHeight: "340px",
  screenReaderLabel: "SPARQL query",
  extraKeys: { Tab: false, "Shift-Tab": false }, // Tab moves on, as everywhere else
});
field.hidden = true;
progress.textContent = "Ctrl+Enter runs the query.";

// YASGUI's table reads a value as HTML in order to sort and filter by it. A document's words must stay text.
const asText = (text) => Object.assign(document.createElement("p"), { textContent: text }).innerHTML;
Yasgui.Yasr.registerPlugin("table", class extends Yasgui.Yasr.plugins.table {
  getColumns() {
    return super.getColumns().map((column) => ({
      ...column,
      render: (cell, use) => (cell.value && use !== "display" ? asText(cell.value) : column.render(cell, use)),
    }));
  }
});

const results = new Yasgui.Yasr(document.getElementById("results"), {
  persistenceId: null,
  prefixes: () => ({ ...prefixes, ...editor.getPrefixesFromQuery() }),
});
results.storePluginConfig("table", { compact: true, isEllipsed: false });

// A minted URI leads to this server, whatever port or prefix it is served under.
function leadHere(event) {
  const link = event.target.closest("a.iri");
  const uri = link?.getAttribute("href");
  if (uri?.startsWith(base)) link.href = home + uri.slice(base.length);
}
for (const type of ["pointerover", "focusin", "click"]) results.rootEl.addEventListener(type, leadHere);

editor.on("query", () => {
  progress.textContent = "Running…";
  // The address bar is the link to share. Servers and proxies refuse a very long one.
  const address = `?${new URLSearchParams({ query: editor.getValue() })}`;
  history.replaceState(null, "", address.length < 8000 ? address : location.pathname);
});
editor.on("queryResponse", (_, response, duration) => {
  progress.textContent = response instanceof Error ? "The query failed." : "Done. The address bar links to this query.";
  results.rootEl.classList.add("answered");
  results.setResponse(response, duration);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  editor.query().catch(() => {}); // the viewer shows the error
});
