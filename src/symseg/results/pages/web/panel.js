// The buttons, the clock and the line that describes the chosen segment.

function tell(text, isWarning = true) {
  byId("status").textContent = text;
  byId("status").classList.toggle("warning", isWarning);
}

function showClock() {
  const text = `${clockText(playhead.seconds)} / ${clockText(timeline.duration)}`;
  if (byId("clock").textContent !== text) byId("clock").textContent = text;
  byId("seek").value = playhead.seconds;
  byId("progress").style.left = percent(playhead.seconds / timeline.duration);
}

function showPanel() {
  const { level, index } = chosen;
  const pressed = { ...options, correct: isCorrecting(), check: editor.isChecked() };
  const usable = {
    earlier: index,
    later: index,
    remove: index,
    undo: editor.canUndo(),
    redo: editor.canRedo(),
  };
  for (const [id, isOn] of Object.entries(pressed)) byId(id).setAttribute("aria-pressed", isOn);
  for (const [id, isUsable] of Object.entries(usable)) byId(id).disabled = !isUsable;
  byId("play").textContent = player.isPlaying() ? "Pause" : "Play";
  byId("editing").hidden = !isCorrecting();
  byId("level").value = level.name;
  byId("name").value = level.segments[index].label;
  const pieces = correctedSources().size;
  byId("save").textContent = pieces ? `Save labels (${pieces})` : "Save labels";
  if (corrections.isKept() || !pieces) tell(level.description(index), false);
  else tell("This browser can't keep your corrections, so save the labels before you leave.");
}

const save = () => tell(saveLabels(), false);

function connectPanel() {
  const commands = {
    play: togglePlaying,
    across: playAcrossStart,
    loop: () => toggleOption("loop"),
    through: () => toggleOption("through"),
    solo: () => toggleOption("solo"),
    correct: () => setCorrecting(!isCorrecting()),
    add: addBoundary,
    earlier: () => nudgeBoundary(-1),
    later: () => nudgeBoundary(1),
    remove: removeBoundary,
    check: toggleChecked,
    ...{ undo, redo, reset, save },
  };
  for (const [id, command] of Object.entries(commands)) {
    byId(id).addEventListener("click", (event) => {
      if (event.detail) byId(id).blur(); // or Space would press it again
      command();
    });
  }
  byId("solo").hidden = !player.hasAccompaniment;
  byId("level").hidden = levels.length === 1;
  byId("level").append(...levels.map((level) => new Option(`${level.noun}s`, level.name)));
  byId("level").addEventListener("change", ({ target }) => chooseLevel(levelNamed(target.value)));
  byId("seek").max = timeline.duration;
  byId("seek").addEventListener("input", ({ target }) => seek(target.valueAsNumber));
  byId("seek").addEventListener("pointerup", ({ target }) => target.blur());
  byId("name").addEventListener("focus", pause);
  byId("name").addEventListener("change", ({ target }) => rename(target.value));
}
