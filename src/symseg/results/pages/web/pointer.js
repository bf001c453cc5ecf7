// Clicks on the music and the list, and the dragging of a boundary.

function connectPointer() {
  const area = byId("sheet");
  let drag = null;
  let wasDragged = false;
  const levelOf = (target) => levelNamed(target.closest("[data-lane]")?.dataset.lane);

  /** A second click on what is playing pauses it. */
  function hear(level, index, through) {
    if (player.isPlaying() && level === chosen.level && index === chosen.index) return pause();
    choose(level, index);
    playChosen(through);
  }

  area.addEventListener("click", ({ target, clientX, clientY }) => {
    if (wasDragged) return;
    const quarter = sheet.quarterAt(clientX, clientY);
    const level = levelOf(target) ?? (isCorrecting() ? chosen.level : levels.at(-1));
    const index = level.indexAt(quarter);
    if (levelOf(target) || !isCorrecting()) {
      const [start, end] = level.extent(index);
      return hear(level, index, quarter > start && quarter < end - NEAR ? quarter : undefined);
    }
    seekQuarter(level.nearestPlace(quarter).quarter);
  });

  area.addEventListener("pointerdown", (event) => {
    wasDragged = false;
    if (!event.target.matches(".grip") || event.button) return;
    byId("name").blur();
    pause();
    choose(levelNamed(event.target.dataset.level), Number(event.target.dataset.segment));
    drag = {
      quarter: chosen.level.segments[chosen.index].quarter,
      x: event.clientX,
      y: event.clientY,
    };
    area.setPointerCapture(event.pointerId);
  });

  area.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!drag || (!drag.hasMoved && Math.hypot(clientX - drag.x, clientY - drag.y) < 4)) return;
    drag.hasMoved = true;
    drag.quarter = editor.reach(chosen.level, chosen.index, sheet.quarterAt(clientX, clientY));
    sheet.showPlayhead(drag.quarter, false);
  });

  area.addEventListener("pointerup", () => {
    if (!drag) return;
    moveBoundary(drag.quarter);
    [drag, wasDragged] = [null, true];
  });

  area.addEventListener("pointercancel", () => (drag = null));

  byId("list").addEventListener("click", ({ target }) => {
    const { level, segment } = target.dataset;
    if (level) hear(levelNamed(level), Number(segment));
  });
}
