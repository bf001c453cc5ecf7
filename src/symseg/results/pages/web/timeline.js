// Between seconds as played and quarter notes as written. A repeat passes one place twice.

const NEAR = 1e-4; // quarter notes

const timeline = (() => {
  const route = data.route.map(([from, to, start, end]) => ({ from, to, start, end }));
  const secondsIn = (stretch, quarter) =>
    interpolate(quarter, [stretch.start, stretch.end], [stretch.from, stretch.to]);
  const holds = (stretch, quarter) =>
    stretch.start < quarter + NEAR && quarter + NEAR < stretch.end;
  const indexAt = (seconds) => Math.max(countUpTo(route, seconds + 1e-5, (s) => s.from) - 1, 0);

  /** Of the stretches that play a place, the one that is nearest to the time `around`. */
  function passOf(quarter, around) {
    const distance = (index) => Math.abs(secondsIn(route[index], quarter) - around);
    const passes = route.flatMap((stretch, index) => (holds(stretch, quarter) ? [index] : []));
    return passes.sort((a, b) => distance(a) - distance(b))[0];
  }

  return {
    duration: route.at(-1).to,

    quarterAt(seconds) {
      const { from, to, start, end } = route[indexAt(seconds)];
      return interpolate(seconds, [from, to], [start, end]);
    },

    /** Null for a place that is never played. */
    secondsAt(quarter, around = 0) {
      const pass = passOf(quarter, around);
      return pass === undefined ? null : secondsIn(route[pass], quarter);
    },

    /** One way from `start` to `end` that passes `quarter`, and never jumps back. */
    spanThrough(start, end, quarter, around = 0) {
      const goesOn = (a, b) =>
        a && b && a.end < b.start + NEAR && a.end > start + NEAR && b.start < end - NEAR;
      let first = passOf(quarter, around);
      let last = first;
      if (first === undefined) return null;
      while (goesOn(route[first - 1], route[first])) first--;
      while (goesOn(route[last], route[last + 1])) last++;
      return { from: secondsIn(route[first], start), to: secondsIn(route[last], end) };
    },

    /** Every time that the music between two places is played. */
    spansOf(start, end) {
      const spans = [];
      route.forEach((stretch, index) => {
        if (stretch.end < start + NEAR || stretch.start > end - NEAR) return;
        const [from, to] = [secondsIn(stretch, start), secondsIn(stretch, end)];
        const goesOn = spans.at(-1)?.to === from && route[index - 1].end < stretch.start + NEAR;
        if (goesOn) spans.at(-1).to = to;
        else spans.push({ from, to });
      });
      return spans;
    },
  };
})();

function clockText(seconds) {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}
