"""A small piano piece, as a sequencer or a player would leave it in a MIDI file."""

import numpy as np
import symusic

CHORDS = [(48, 64, 67), (45, 64, 69), (41, 65, 69), (43, 62, 67), (48, 64, 67), (50, 65, 69)]
TICKS = 480


def notes(beats_in_bar=4, bars=24, pickup=0):
    """Rows of beat, length in beats, pitch and track."""
    random = np.random.default_rng(beats_in_bar)
    rows = [(beat, 1, 67 + 2 * beat, 0) for beat in range(pickup)]
    for bar in range(bars):
        start, (bass, *upper) = pickup + bar * beats_in_bar, CHORDS[bar % len(CHORDS)]
        tones = [bass + 24, *(pitch + 12 for pitch in upper)]
        rows += [(start, beats_in_bar, bass, 1), (start, 1.5, random.choice(tones), 0)]
        rows += [
            (start, beats_in_bar, bass - 12, 1),
            (start + 1.5, 0.5, random.choice(tones) + 2, 0),
        ]
        for beat in range(1, beats_in_bar):
            rows += [(start + beat, 0.8, pitch - 12, 1) for pitch in upper]
            rows += [(start + beat, 1, random.choice(tones), 0)] * (beat > 1)
    return np.array(rows, float)


def rubato(beats):
    """Seconds for each beat of a player who starts late, and drifts around 96 a minute."""
    return 1.3 + 0.625 * beats + 0.35 * np.sin(beats / 7)


def midi(rows, signature=(4, 4), clock=None, tempo=120.0):
    """With a `clock`, the notes are where it puts them, whatever the file's grid says."""
    score = symusic.Score(TICKS)
    score.tempos.append(symusic.Tempo(0, tempo))
    if signature:
        score.time_signatures.append(symusic.TimeSignature(0, *signature))
    spans = np.array([rows[:, 0], rows[:, 0] + rows[:, 1]])
    starts, ends = np.rint(TICKS * (clock(spans) * tempo / 60 if clock else spans)).astype(int)
    for index in (0, 1):
        track = symusic.Track(f"hand {index}")
        for start, end, (_, _, pitch, own) in zip(starts, ends, rows, strict=True):
            if own == index:
                track.notes.append(symusic.Note(start, end - start, int(pitch), 80))
        track.controls.append(symusic.ControlChange(int(ends[5]), 64, 127))
        score.tracks.append(track)
    return score.dumps_midi()
