// The list of pieces. Only as many rows as somebody has scrolled to are in the document.

const ROWS_AT_ONCE = 100;
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const searchable = data.map((piece) => plain(`${piece.title} ${piece.source} ${piece.form}`));
let matching = [];
let done = new Set();

function pieceRow(piece) {
  const counts = Object.entries(piece.counts).map(([level, n]) => counted(n, level.slice(0, -1)));
  const certainty = piece.certainty === null ? "" : `${Math.round(100 * piece.certainty)}%`;
  const state = element("small", { className: "done" }, done.has(piece.source) ? "✓ done" : "");
  const link = element("a", linkProperties(piece.page), piece.title);
  return element(
    "tr",
    {},
    element("td", {}, link, element("small", {}, piece.source)),
    element("td", {}, piece.form, element("small", {}, counts.join(", "))),
    element("td", {}, certainty, state),
  );
}

function showMore() {
  const shown = byId("pieces").children.length;
  byId("pieces").append(...matching.slice(shown, shown + ROWS_AT_ONCE).map(pieceRow));
  byId("more").hidden = shown + ROWS_AT_ONCE >= matching.length;
}

function showPieces() {
  const words = plain(byId("search").value).split(/\s+/);
  const only = byId("only").value;
  corrections.refresh();
  done = correctedSources();
  matching = data.filter(
    (piece, index) =>
      words.every((word) => searchable[index].includes(word)) &&
      (!only || done.has(piece.source) === (only === "done")),
  );
  if (byId("order").value === "doubt") matching.sort((a, b) => a.rank - b.rank);
  byId("pieces").replaceChildren();
  showMore();
  const finished = data.filter((piece) => done.has(piece.source)).length;
  byId("status").textContent =
    `${counted(matching.length, "piece")} shown; ${finished} corrected or checked.`;
}

for (const name of ["search", "order", "only"]) {
  if (settings.has(name)) byId(name).value = settings.get(name);
  byId(name).addEventListener("input", showPieces);
  byId(name).addEventListener("change", () => keepSetting(name, byId(name).value));
}
byId("more").addEventListener("click", showMore);
byId("save").addEventListener("click", () => (byId("status").textContent = saveLabels()));
new IntersectionObserver(([entry]) => entry.isIntersecting && showMore(), {
  rootMargin: "600px",
}).observe(byId("more"));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("search")) return;
  event.preventDefault();
  byId("search").focus();
});
addEventListener("pageshow", (event) => event.persisted && showPieces());
addEventListener("storage", showPieces);
showPieces();
