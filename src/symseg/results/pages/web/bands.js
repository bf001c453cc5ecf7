// What the sheet, the overview and the list draw for a segment.

const percent = (share) => `${(100 * share).toFixed(3)}%`;

/** `left` and `right` are shares of the parent's width. */
function mark(className, level, index, colour, left, right, ...children) {
  const style = { "--colour": colour, left: percent(left) };
  if (right !== null) style.width = percent(right - left);
  const dataset = { level: level.name, segment: index };
  return element("div", { className, style, dataset }, ...children);
}

const shortName = (level, index) => level.segments[index].label || String(index + 1);

function showChosen(level, index) {
  for (const old of document.querySelectorAll(".chosen")) old.classList.remove("chosen");
  const own = document.querySelectorAll(`[data-level="${level.name}"][data-segment="${index}"]`);
  for (const shown of own) shown.classList.add("chosen");
}
