"use strict";
const segments = JSON.parse(document.getElementById("sounds").textContent);
const LOOKAHEAD = 1.5; // seconds; scheduling a whole section at once makes the sound stutter
let audio = null;
let playing = null;

function highlight(index) {
  for (const element of document.querySelectorAll("[data-segment]")) {
    const active = Number(element.dataset.segment) === index;
    element.classList.toggle("playing", active);
    if (element.tagName === "BUTTON") element.setAttribute("aria-pressed", active);
  }
}

function sound(output, origin, [start, length, pitch, loudness, isDrum]) {
  const time = origin + start;
  const end = time + (isDrum ? 0.03 : Math.max(length - 0.03, 0.03));
  const oscillator = audio.createOscillator();
  const envelope = audio.createGain();
  oscillator.type = "triangle";
  // Bass drums thump, and every other drum ticks.
  oscillator.frequency.value = isDrum ? (pitch < 37 ? 60 : 3000) : 440 * 2 ** ((pitch - 69) / 12);
  envelope.gain.value = 0;
  envelope.gain.setTargetAtTime(loudness * (isDrum && pitch > 36 ? 0.03 : 0.2), time, 0.004);
  envelope.gain.setTargetAtTime(0, end, 0.015);
  oscillator.connect(envelope).connect(output);
  oscillator.start(time);
  oscillator.stop(end + 0.1);
}

function stop() {
  if (!playing) return;
  clearInterval(playing.timer);
  playing.output.disconnect();
  playing = null;
  highlight(null);
}

function play(index) {
  audio ??= new AudioContext();
  const notes = segments[index];
  const output = audio.createDynamicsCompressor();
  output.connect(audio.destination);
  const origin = audio.currentTime + 0.1;
  const end = notes.reduce((latest, [start, length]) => Math.max(latest, start + length), 0);
  let next = 0;
  function schedule() {
    const elapsed = audio.currentTime - origin;
    while (next < notes.length && notes[next][0] < elapsed + LOOKAHEAD) {
      sound(output, origin, notes[next++]);
    }
    if (elapsed > end + 0.1) stop();
  }
  playing = { index, output, timer: setInterval(schedule, 100) };
  highlight(index);
  schedule();
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-segment]");
  if (!target) return;
  const index = Number(target.dataset.segment);
  const wasPlaying = playing?.index === index;
  stop();
  if (!wasPlaying) play(index);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") stop();
});
