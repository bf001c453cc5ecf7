// Which segment is chosen, where the playhead is, and what is played.

const LONGEST_BREATH = 4; // quarter notes after a phrase that still belong to it, as in a loop
const AROUND_BOUNDARY = 3; // seconds

const chosen = { level: levels.at(-1), index: 0 };
const options = {
  loop: false,
  through: false,
  solo: levels.length === 1 && player.hasAccompaniment,
};
const playhead = { seconds: 0, quarter: 0 };
let span = null; // in seconds: the segment that is heard, or null for the whole piece

function choose(level, index) {
  Object.assign(chosen, { level, index: clamp(index, 0, level.segments.length - 1) });
  showChosen(chosen.level, chosen.index);
  showPanel();
}

function placePlayhead(seconds, quarter = timeline.quarterAt(seconds), follows = "always") {
  Object.assign(playhead, { seconds, quarter });
  sheet.showPlayhead(quarter, follows);
  showClock();
}

function spanOfChosen(through, around) {
  const { level, index } = chosen;
  const [own, next] = level.segments.slice(index, index + 2);
  const lastNote = level.extent(index)[1];
  const end = next && next.quarter - lastNote <= LONGEST_BREATH ? next.lead : lastNote;
  return timeline.spanThrough(own.lead, end, through ?? own.quarter, around);
}

function playFrom(seconds) {
  const isBounded = span && (options.loop || !options.through);
  const { from, to } = isBounded ? span : { from: 0, to: timeline.duration };
  const at = seconds >= from && seconds < to - 0.01 ? seconds : from;
  player.start({ from, to, at, loops: options.loop, isSolo: options.solo, onEnd: stopPlaying });
  placePlayhead(at);
  showPanel();
  followPlayer();
}

let frame = 0;

function followPlayer() {
  cancelAnimationFrame(frame);
  if (!player.isPlaying()) return;
  placePlayhead(player.position(), undefined, true);
  if (span && playhead.seconds > span.to) span = null;
  const index = chosen.level.indexAt(playhead.quarter);
  if (!span && index !== chosen.index) choose(chosen.level, index);
  frame = requestAnimationFrame(followPlayer);
}

function pause() {
  if (!player.isPlaying()) return;
  placePlayhead(player.position(), undefined, false);
  player.stop();
  showPanel();
}

/** Back to where the playing began. */
function stopPlaying() {
  player.stop();
  placePlayhead(span?.from ?? 0, undefined, false);
  choose(chosen.level, span ? chosen.index : 0);
  if (!options.loop) span = null;
}

function togglePlaying() {
  if (player.isPlaying()) pause();
  else playFrom(span || playhead.seconds ? playhead.seconds : player.firstOf(options.solo));
}

/** `through` picks among the ways through the segment, such as its second ending. */
function playChosen(through) {
  span = spanOfChosen(through);
  if (span) playFrom(span.from);
  else tell("This is never played, in the order that the score gives.");
}

function playAcrossStart() {
  const at = timeline.secondsAt(chosen.level.segments[chosen.index].quarter);
  if (at === null) return playChosen();
  span = {
    from: Math.max(at - AROUND_BOUNDARY, 0),
    to: Math.min(at + AROUND_BOUNDARY, timeline.duration),
  };
  playFrom(span.from);
}

function seek(seconds, quarter = timeline.quarterAt(seconds)) {
  choose(chosen.level, chosen.level.indexAt(quarter));
  span = options.loop ? spanOfChosen(quarter, seconds) : null;
  if (player.isPlaying()) playFrom(seconds);
  else placePlayhead(seconds, quarter);
}

function seekQuarter(quarter) {
  seek(timeline.secondsAt(quarter, playhead.seconds) ?? playhead.seconds, quarter);
}

function stepSegment(step) {
  choose(chosen.level, chosen.index + step);
  if (player.isPlaying() && span) playChosen();
  else seekQuarter(chosen.level.segments[chosen.index].quarter);
}

function chooseLevel(level) {
  if (level) choose(level, level.indexAt(playhead.quarter));
}

function toggleOption(name) {
  const seconds = player.isPlaying() ? player.position() : null;
  options[name] = !options[name];
  if (options.loop) span ??= spanOfChosen(playhead.quarter, playhead.seconds) ?? spanOfChosen();
  if (seconds !== null) playFrom(seconds);
  showPanel();
}
