// The keys, which piece.html lists for the user.

function connectKeyboard() {
  const keys = {
    " ": togglePlaying,
    enter: () => playChosen(),
    escape: stopPlaying,
    arrowleft: () => stepSegment(-1),
    arrowright: () => stepSegment(1),
    "shift+arrowleft": () => nudgeBoundary(-1),
    "shift+arrowright": () => nudgeBoundary(1),
    ",": () => stepPlayhead(-1),
    ".": () => stepPlayhead(1),
    ...Object.fromEntries(levels.map((level, index) => [index + 1, () => chooseLevel(level)])),
    b: playAcrossStart,
    l: () => toggleOption("loop"),
    t: () => toggleOption("through"),
    m: () => player.hasAccompaniment && toggleOption("solo"),
    e: () => setCorrecting(!isCorrecting()),
    a: addBoundary,
    delete: removeBoundary,
    backspace: removeBoundary,
    r: startRenaming,
    c: toggleChecked,
    "ctrl+z": undo,
    "ctrl+shift+z": redo,
    "ctrl+y": redo,
    "ctrl+s": save,
    n: () => byId("next").click(),
    p: () => byId("previous").click(),
    i: () => byId("index").click(),
  };

  function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
    const isSign = /^[\d,.]$/.test(key); // some keyboards need Shift for these
    return `${ctrlKey || metaKey ? "ctrl+" : ""}${shiftKey && !isSign ? "shift+" : ""}${key.toLowerCase()}`;
  }

  /** Whether the key means something to the element that has the focus. */
  function isTaken(target, name) {
    if (target.matches("#name")) return name !== "ctrl+s";
    if (target.matches("select, #seek")) return name.startsWith("arrow");
    return target.matches("button, a, summary") && (name === " " || name === "enter");
  }

  addEventListener("keydown", (event) => {
    const [{ target }, name] = [event, nameOf(event)];
    if (target.matches("#name") && ["enter", "escape", "ctrl+s"].includes(name)) {
      if (name !== "escape") rename(target.value);
      showPanel();
      target.blur();
    }
    if (event.altKey || !Object.hasOwn(keys, name) || isTaken(target, name)) return;
    event.preventDefault();
    keys[name]();
  });
}
