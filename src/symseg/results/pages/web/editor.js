// Changes to the segments. Each one can be undone, and is stored at once.

const editor = (() => {
  const [sections, subsections] = [levelNamed("sections"), levelNamed("subsections")];
  const [past, future] = [[], []];
  let isChecked = false;
  const snapshot = () => ({ isChecked, segments: levels.map((level) => level.segments) });
  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const marks = (segments) => segments.map(({ quarter, label }) => [quarter, label]);
  const startsAt = (level, quarter) =>
    level?.segments.some((segment) => Math.abs(segment.quarter - quarter) < NEAR);
  const byHand = (quarter, label) => ({ quarter, label, sure: "", lead: quarter });

  function load() {
    const entries = levels.map((level) => corrections.get(data.source, level.name));
    const fits = (entry) => data.canCorrect && entry?.digest === data.digest && entry.rows.length;
    isChecked = entries.every((entry) => fits(entry) && entry.isChecked);
    levels.forEach((level, index) => {
      level.segments = fits(entries[index]) ? restored(level, entries[index].marks) : level.found;
    });
  }

  /** A boundary that is as it was found keeps its confidence. */
  function restored(level, stored) {
    const found = new Map(level.found.map((segment) => [segment.quarter, segment]));
    const places = stored.map(([quarter, label], index) => [
      level.nearestPlace(index ? quarter : 0).quarter,
      String(label),
    ]);
    return [...new Map(places)].map(([quarter, label]) =>
      found.has(quarter) ? renamed(found.get(quarter), label) : byHand(quarter, label),
    );
  }

  const renamed = (segment, label) =>
    label === segment.label ? segment : { ...segment, label, sure: "" };

  function store() {
    for (const level of levels) {
      const isWanted = isChecked || !same(marks(level.segments), marks(level.found));
      if (!isWanted && !corrections.get(data.source, level.name)) continue;
      corrections.put({
        source: data.source,
        digest: data.digest,
        level: level.name,
        isChecked,
        marks: isWanted ? marks(level.segments) : [],
        rows: isWanted ? level.rows() : [],
      });
    }
  }

  function change(edit) {
    const before = snapshot();
    edit();
    if (same(before, snapshot())) return;
    past.push(before);
    future.length = 0;
    store();
  }

  function travel(from, to) {
    if (!from.length) return;
    to.push(snapshot());
    const state = from.pop();
    isChecked = state.isChecked;
    levels.forEach((level, index) => (level.segments = state.segments[index]));
    store();
  }

  function insert(level, quarter) {
    if (!level || startsAt(level, quarter)) return;
    level.segments = level.segments.toSpliced(level.indexAt(quarter) + 1, 0, byHand(quarter, ""));
  }

  /** A section's start is also a subsection's, so the two move together. */
  function sharing(level, quarter) {
    const nested = [sections, subsections];
    return nested.includes(level) ? nested.filter((own) => startsAt(own, quarter)) : [level];
  }

  /** The place nearest to `wanted` to which a boundary can go without passing another. */
  function reach(level, index, wanted) {
    const [low, high] = [level.segments[index - 1], level.segments[index + 1]];
    const first = level.placeBeside(low.quarter, 1).quarter;
    const last = high ? level.placeBeside(high.quarter, -1).quarter : Infinity;
    return level.nearestPlace(clamp(wanted, first, last)).quarter;
  }

  function move(level, index, wanted) {
    const from = level.segments[index].quarter;
    const owners = sharing(level, from);
    // A subsection that carries a section's start along stays within both levels' neighbours.
    const limits = level === sections ? [level] : owners;
    const to = limits.reduce((at, own) => reach(own, own.indexAt(from), at), wanted);
    if (to === from) return;
    for (const own of owners) {
      const { label } = own.segments[own.indexAt(from)];
      own.segments = own.segments
        .filter(({ quarter }) => Math.abs(quarter - from) > NEAR && Math.abs(quarter - to) > NEAR)
        .concat(byHand(to, label))
        .sort((a, b) => a.quarter - b.quarter);
    }
  }

  return {
    load,
    reach,
    isChecked: () => isChecked,
    canUndo: () => past.length > 0,
    canRedo: () => future.length > 0,
    undo: () => travel(past, future),
    redo: () => travel(future, past),
    toggleChecked: () => change(() => (isChecked = !isChecked)),
    move: (level, index, wanted) => index && change(() => move(level, index, wanted)),

    add: (level, quarter) =>
      change(() => {
        insert(level, quarter);
        if (level === sections) insert(subsections, quarter);
      }),

    /** Without its subsection's start, a section can't start there either. */
    remove: (level, index) =>
      index &&
      change(() => {
        const { quarter } = level.segments[index];
        for (const own of level === sections ? [level] : sharing(level, quarter)) {
          own.segments = own.segments.toSpliced(own.indexAt(quarter), 1);
        }
      }),

    rename: (level, index, label) =>
      change(() => {
        level.segments = level.segments.with(index, renamed(level.segments[index], label));
      }),

    reset: () =>
      change(() => {
        isChecked = false;
        for (const level of levels) level.segments = level.found;
      }),
  };
})();
