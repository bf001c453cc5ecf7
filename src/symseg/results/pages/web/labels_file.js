// The corrections as a table that `symseg train`, `evaluate` and `--labels` read.

const LABEL_COLUMNS = ["source", "level", "measure", "beat", "seconds", "label"];

function csvCell(value) {
  // A spreadsheet would run such a text as a formula.
  const text = String(value ?? "").replace(/^(?=[-+=@\t\r])/, "'");
  return /[",;\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const correctedSources = () => new Set(corrections.all().map((entry) => entry.source));

/** Returns what to tell the user. */
function saveLabels() {
  corrections.refresh();
  const order = new Intl.Collator("en", { numeric: true }).compare;
  const rows = corrections
    .all()
    .sort((a, b) => order(a.source, b.source) || order(a.level, b.level))
    .flatMap(({ source, level, rows }) => rows.map((row) => [source, level, ...row]));
  if (!rows.length) return "There is nothing to save until a piece is corrected or checked.";
  const text = [LABEL_COLUMNS, ...rows].map((row) => `${row.map(csvCell)}\n`).join("");
  // The mark at the start tells Excel that it is UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  element("a", { href, download: "labels.csv" }).click();
  return `Saved labels.csv, with ${counted(correctedSources().size, "piece")}.`;
}
