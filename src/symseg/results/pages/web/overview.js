// The whole piece in one line, in the order in which it is played, and the list of its segments.

function drawOverview() {
  const width = byId("form").clientWidth;
  const lanes = levels.map((level) => {
    const bands = level.colours().flatMap((colour, index) =>
      timeline.spansOf(...level.extent(index)).map(({ from, to }) => {
        const [left, right] = [from / timeline.duration, to / timeline.duration];
        const name = shortName(level, index);
        const room = ((right - left) * width - 6) / 6.5;
        const text = [name, name.split(",")[0]].find((words) => words.length <= room);
        return mark(text ? "band" : "band tiny", level, index, colour, left, right, text ?? "");
      }),
    );
    return element("div", { className: "lane" }, ...bands);
  });
  byId("form").replaceChildren(...lanes);
}

function drawList() {
  const entries = levels.flatMap((level) => [
    element("h2", {}, level.name),
    ...level.colours().map((colour, index) => {
      const properties = {
        style: { "--colour": colour },
        dataset: { level: level.name, segment: index },
      };
      return element("button", properties, level.description(index));
    }),
  ]);
  byId("list").replaceChildren(...entries);
}
