connectPanel();
connectPointer();
connectKeyboard();
showLinks();
editor.load();
redraw();
showClock();
if (settings.has("correct") && data.canCorrect) setCorrecting(true);
addEventListener("resize", () => {
  drawOverview();
  showChosen(chosen.level, chosen.index);
});
addEventListener("pagehide", pause);
