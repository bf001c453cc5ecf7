// The music in rows, with a lane of bands for each level, and the playhead.

const sheet = (() => {
  const phone = matchMedia("(max-width: 700px)");
  const playhead = element("div", { id: "playhead" });
  let drawing, rows;

  // A long score's notes enter the document only when they come near the window.
  const nearby = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && fill(entry.target)),
    { rootMargin: "1200px" },
  );

  function fill(music) {
    nearby.unobserve(music);
    if (!music.querySelector("svg")) music.append(byId(music.dataset.art).content.cloneNode(true));
  }

  function build() {
    drawing = data.drawings[Number(phone.matches)];
    nearby.disconnect();
    rows = drawing.strips.map((strip, index) => {
      const style = { "aspect-ratio": `${drawing.width} / ${strip.height}` };
      const dataset = { art: `art-${drawing.width}-${index}` };
      const tints = element("div");
      const music = element("div", { className: "music", style, dataset }, tints);
      const lanes = levels.map(({ name }) =>
        element("div", { className: "lane", dataset: { lane: name } }),
      );
      const box = element("div", { className: "row" }, ...lanes, music);
      nearby.observe(music);
      return {
        ...strip,
        start: strip.quarters[0],
        end: strip.quarters.at(-1),
        box,
        lanes,
        music,
        tints,
      };
    });
    byId("sheet").replaceChildren(...rows.map((row) => row.box));
  }

  const shareAt = (row, quarter) => interpolate(quarter, row.quarters, row.xs) / drawing.width;
  const rowAt = (quarter) => Math.max(countUpTo(rows, quarter + NEAR, (row) => row.start) - 1, 0);

  function drawSegment(level, lane, index, colour) {
    const [start, end] = level.extent(index);
    const [{ sure }, words] = [level.segments[index], !drawing.showsWords && level.wordsOf(index)];
    const details = [words ? sure.replace("start ", "") : sure, words];
    const first = rowAt(start);
    for (const row of rows.slice(first, Math.max(rowAt(end - 2 * NEAR), first) + 1)) {
      const [left, right, opens] = [shareAt(row, start), shareAt(row, end), row === rows[first]];
      const [top, bottom] = (level.name === "phrases" ? row.melody : row.staves).map(
        (y) => y / row.height,
      );
      const own = (className, until, ...children) =>
        mark(className, level, index, colour, left, until, ...children);
      const name = element("b", {}, shortName(level, index));
      const room = (right - left) * drawing.width - 8 * name.textContent.length;
      const text = opens && room > 70 ? details.filter(Boolean).join(" · ") : "";
      const band = own(room < 14 ? "band tiny" : text ? "band long" : "band", right, name, text);
      const tint = own(lane ? "tint hidden-level" : "tint", right);
      band.title = level.description(index);
      Object.assign(tint.style, { top: percent(top), height: percent(bottom - top) });
      row.lanes[lane].append(band);
      row.tints.append(tint);
      if (!opens || !index) continue;
      const pole = own("pole", null);
      pole.style.bottom = percent(1 - bottom);
      row.tints.append(pole);
      row.lanes[lane].append(own("grip", null));
    }
  }

  phone.addEventListener("change", () => {
    build();
    redraw();
  });
  addEventListener("beforeprint", () => rows.forEach((row) => fill(row.music)));
  build();

  return {
    draw() {
      for (const row of rows) for (const part of [row.tints, ...row.lanes]) part.replaceChildren();
      levels.forEach((level, lane) => {
        level.colours().forEach((colour, index) => drawSegment(level, lane, index, colour));
      });
    },

    /** The view follows only onto a new row, so that one can still look around meanwhile. */
    showPlayhead(quarter, follows) {
      const index = rowAt(quarter);
      const row = rows[index];
      playhead.style.left = percent(shareAt(row, quarter));
      if (playhead.parentNode === row.box && follows !== "always") return;
      row.box.append(playhead);
      if (!follows) return;
      document.body.style.setProperty("--panel", `${byId("panel").offsetHeight}px`);
      // Musicians read ahead, so the next row comes into view too if there is room.
      if (player.isPlaying()) rows[index + 1]?.box.scrollIntoView({ block: "nearest" });
      row.box.scrollIntoView({ block: "nearest" });
    },

    /** The time at a point of the window, within the row that is there. */
    quarterAt(x, y) {
      const above = countUpTo(rows, y, (row) => row.box.getBoundingClientRect().top);
      const row = rows[Math.max(above - 1, 0)];
      const { left, width } = row.box.getBoundingClientRect();
      const quarter = interpolate(((x - left) / width) * drawing.width, row.xs, row.quarters);
      return Math.min(quarter, row.end - 2 * NEAR);
    },
  };
})();
