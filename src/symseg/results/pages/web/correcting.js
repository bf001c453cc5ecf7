// The commands that correct the chosen segment. Its boundary is its start.

const isCorrecting = () => document.body.classList.contains("correcting");

function setCorrecting(isOn) {
  if (isOn && !data.canCorrect) {
    return tell("A piece can only be corrected as it is written: make its page without --unfold.");
  }
  if (isOn === isCorrecting()) return;
  document.body.classList.toggle("correcting", isOn);
  keepSetting("correct", isOn ? "yes" : "");
  showPanel();
}

function redraw() {
  sheet.draw();
  drawOverview();
  drawList();
  choose(chosen.level, chosen.index);
  sheet.showPlayhead(playhead.quarter, false);
}

/** Makes a command of an edit. Afterwards the segment at `edit`'s quarter is the chosen one. */
const correction =
  (edit) =>
  (...given) => {
    setCorrecting(true);
    if (!isCorrecting()) return;
    const quarter = edit(chosen.level, chosen.index, ...given);
    redraw();
    if (typeof quarter !== "number") return;
    if (player.isPlaying()) choose(chosen.level, chosen.level.indexAt(quarter));
    else seekQuarter(quarter);
  };

const addBoundary = correction((level) => {
  const { quarter } = level.nearestPlace(playhead.quarter);
  editor.add(level, quarter);
  return quarter;
});

const moveBoundary = correction((level, index, wanted) => {
  editor.move(level, index, wanted);
  return level.segments[index].quarter;
});

const removeBoundary = correction((level, index) => {
  const { quarter } = level.segments[index];
  editor.remove(level, index);
  return quarter;
});

function nudgeBoundary(step) {
  const { level, index } = chosen;
  moveBoundary(level.placeBeside(level.segments[index].quarter, step).quarter);
}

function stepPlayhead(step) {
  pause();
  seekQuarter(chosen.level.placeBeside(playhead.quarter, step).quarter);
}

function startRenaming() {
  setCorrecting(true);
  byId("name").focus();
  byId("name").select();
}

const rename = correction((level, index, label) => editor.rename(level, index, label.trim()));
const [undo, redo] = [correction(() => editor.undo()), correction(() => editor.redo())];
const reset = correction(() => editor.reset());
const toggleChecked = correction(() => editor.toggleChecked());
