// Sections, subsections or phrases: their segments, and the places where one may start.

class Level {
  constructor({ name, segments, end, places, words }) {
    Object.assign(this, { name, end, words, found: segments, segments });
    this.places = places.map(([quarter, measure, beat, endBefore, seconds]) => ({
      quarter,
      measure,
      beat,
      endBefore,
      seconds,
    }));
    this.noun = name[0].toUpperCase() + name.slice(1, -1);
  }

  nearestPlace(quarter) {
    const after = clamp(
      countUpTo(this.places, quarter, (p) => p.quarter),
      1,
      this.places.length,
    );
    const [early, late] = [this.places[after - 1], this.places[after]];
    return late && late.quarter - quarter < quarter - early.quarter ? late : early;
  }

  /** The next place after a time, or with a `step` of -1 the last before it. */
  placeBeside(quarter, step) {
    const passed = countUpTo(this.places, quarter + step * NEAR, (place) => place.quarter);
    return this.places[clamp(passed - (step < 0), 0, this.places.length - 1)];
  }

  indexAt(quarter) {
    return Math.max(countUpTo(this.segments, quarter + NEAR, (segment) => segment.quarter) - 1, 0);
  }

  /** A phrase ends with its last note, which may be long before the next one starts. */
  extent(index) {
    const next = this.segments[index + 1];
    return [
      this.segments[index].quarter,
      next ? this.nearestPlace(next.quarter).endBefore : this.end,
    ];
  }

  colours() {
    const palette = this.name === "phrases" && levels.length > 1 ? data.subdued : data.colours;
    const kinds = this.segments.map(({ label }, i) => label.split(",")[0].replace(/'+$/, "") || i);
    const order = new Map([...new Set(kinds)].map((kind, rank) => [kind, rank]));
    return kinds.map((kind) => palette[order.get(kind) % palette.length]);
  }

  /** Verse after verse. */
  wordsOf(index) {
    const upTo = (segment) => countUpTo(this.words, segment.quarter - NEAR, (word) => word[0]);
    const next = this.segments[index + 1];
    const own = this.words.slice(index && upTo(this.segments[index]), next && upTo(next));
    const verses = [];
    for (const [, verse, text] of own) verses[verse] = (verses[verse] ?? "") + text;
    return verses
      .filter(Boolean)
      .map((text) => text.trim())
      .join(" / ");
  }

  description(index) {
    const { quarter, label, sure } = this.segments[index];
    const { measure, beat } = this.nearestPlace(quarter);
    const seconds = timeline.secondsAt(quarter);
    return [
      `${this.noun} ${index + 1}${label && ` (${label})`}`,
      measure !== null && `bar ${measure}${beat === 1 ? "" : `, beat ${+beat.toFixed(2)}`}`,
      seconds !== null && clockText(seconds),
      sure,
      this.wordsOf(index),
    ]
      .filter(Boolean)
      .join(" · ");
  }

  /** For the labels file: measure, beat, seconds and label. 0 is the start in any unit. */
  rows() {
    return this.segments.map(({ quarter, label }, index) => {
      const { measure, beat, seconds } = this.nearestPlace(quarter);
      if (!index) return seconds === null ? [0, "", "", label] : ["", "", 0, label];
      return seconds === null ? [measure, beat, "", label] : ["", "", seconds, label];
    });
  }
}

const levels = data.levels.map((level) => new Level(level));
const levelNamed = (name) => levels.find((level) => level.name === name);
