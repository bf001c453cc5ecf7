// Sounds the notes of a span of time, by the clock of the audio device.

const [MELODY, DRUM] = [1, 2];

const player = (() => {
  const LOOKAHEAD = 1.5; // seconds; scheduling a whole piece at once makes the sound stutter
  const DELAY = 0.08;
  const ROUNDING = 0.002;
  const SHORTEST_REMAINDER = 0.25; // of a note that was struck before the playing starts
  const notes = data.notes.map(([start, length, pitch, velocity, kind]) => ({
    start,
    end: start + length,
    pitch,
    velocity,
    kind,
  }));
  const hasMelody = notes.some((note) => note.kind === MELODY);
  const firstFrom = (seconds) => countUpTo(notes, seconds - ROUNDING, (note) => note.start);
  let audio = null;
  let run = null;

  function sound({ pitch, velocity, kind }, time, length) {
    if (run.isSolo && kind !== MELODY) return;
    const end = time + (kind === DRUM ? 0.03 : Math.max(length - 0.03, 0.03));
    const oscillator = audio.createOscillator();
    const envelope = audio.createGain();
    const isTick = kind === DRUM && pitch > 36; // bass drums thump, and every other drum ticks
    const level = isTick ? 0.03 : hasMelody && kind !== MELODY ? 0.09 : 0.22;
    oscillator.type = "triangle";
    oscillator.frequency.value =
      kind !== DRUM ? 440 * 2 ** ((pitch - 69) / 12) : isTick ? 3000 : 60;
    envelope.gain.value = 0;
    envelope.gain.setTargetAtTime((level * velocity) / 127, time, 0.004);
    envelope.gain.setTargetAtTime(0, end, 0.015);
    oscillator.connect(envelope).connect(run.output);
    oscillator.start(time);
    oscillator.stop(end + 0.1);
  }

  function schedule() {
    const { from, to, origin, loops } = run;
    const horizon = audio.currentTime + LOOKAHEAD;
    for (;;) {
      const note = notes[run.next];
      const zero = origin + run.laps * (to - from);
      if (note && note.start < to - ROUNDING) {
        if (zero + note.start > horizon) break;
        // After a stall, the notes that were missed would all sound at once.
        if (zero + note.start > audio.currentTime - LOOKAHEAD / 4) {
          sound(note, Math.max(zero + note.start, 0), Math.min(note.end, to) - note.start);
        }
        run.next++;
      } else if (loops && zero + to < horizon) {
        run.laps++;
        run.next = firstFrom(from);
      } else break;
    }
    if (!loops && audio.currentTime > origin + to) run.onEnd();
  }

  function stop() {
    if (!run) return;
    const { timer, output } = run;
    clearInterval(timer);
    output.gain.setTargetAtTime(0, audio.currentTime, 0.01);
    setTimeout(() => output.disconnect(), 100);
    run = null;
  }

  /** Plays from `at` to `to`, and then again from `from` if it `loops`. */
  function start({ from, to, at, loops, isSolo, onEnd }) {
    stop();
    audio ??= new AudioContext();
    if (audio.state === "suspended") audio.resume();
    const output = audio.createGain();
    output.connect(audio.createDynamicsCompressor()).connect(audio.destination);
    const origin = audio.currentTime + DELAY - at;
    run = { from, to, at, origin, output, isSolo, onEnd, laps: 0, next: firstFrom(at) };
    run.loops = loops && to - from > DELAY;
    for (const note of notes.slice(0, run.next)) {
      const remainder = Math.min(note.end, to) - at;
      const belongs = note.kind !== DRUM && (note.kind !== MELODY || at > from);
      if (belongs && remainder > SHORTEST_REMAINDER) sound(note, origin + at, remainder);
    }
    run.timer = setInterval(schedule, 50);
    schedule();
  }

  return {
    start,
    stop,
    hasAccompaniment: hasMelody && notes.some((note) => note.kind !== MELODY),
    firstOf: (isSolo) => notes.find((note) => !isSolo || note.kind === MELODY).start,
    isPlaying: () => run !== null,
    position() {
      const { from, to, at, origin, loops } = run;
      const seconds = Math.max(audio.currentTime - origin, at);
      return loops ? from + ((seconds - from) % (to - from)) : Math.min(seconds, to);
    },
  };
})();
