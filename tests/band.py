"""Songs for a small band, made up from a seed, as MIDI."""

import random

from symusic import Note, Score, TextMeta, TimeSignature, Track

from symseg.formats.midi.reader import read_midi

FORM = "ABABCB"
BARS = 8
TICKS = 480
_STYLES = {  # the melody's rhythm in beats, the chords' program, and the cymbal
    "A": ([1, 1, 0.5, 0.5], 0, 42),
    "B": ([0.5, 0.5, 0.5, 0.5, 0.75, 0.25], 48, 51),
    "C": ([2, 1], 19, 54),
}


def band_score(form=FORM, seed=0, beats=4, ticks=TICKS, transpose=0):
    score = Score(ticks)
    score.time_signatures.append(TimeSignature(0, beats, 4))
    parts = {}

    def play(program, beat, length, pitch):
        is_drum = program is None
        track = parts.setdefault(program, Track("", program or 0, is_drum))
        pitch += 0 if is_drum else transpose
        track.notes.append(Note(round(beat * ticks), round(length * ticks), pitch, 90))

    for place, letter in enumerate(form):
        dice = random.Random(f"{seed}{letter}")
        rhythm, program, cymbal = _STYLES[letter]
        play(None, place * BARS * beats, 0.25, 49)
        for bar in range(BARS):
            start = (place * BARS + bar) * beats
            root = dice.choice([48, 50, 53, 55, 57])
            for beat in range(beats):
                play(33, start + beat, 1, root - 12)
                play(None, start + beat, 0.25, 38 if beat % 2 else 36)
                play(None, start + beat + 0.5, 0.25, cymbal)
            for interval in (0, 7, 12):
                play(program, start, beats, root + interval)
            for length in rhythm if bar < BARS - 1 else [2]:
                play(73, start, length, root + dice.choice([12, 14, 19, 21, 24]))
                start += length
    score.tracks.extend(list(parts.values()))
    return score


def band_midi(markers=(), **options):
    """`markers` are (quarter, text), written as both markers and lyrics."""
    score = band_score(**options)
    for quarter, text in markers:
        score.markers.append(TextMeta(quarter * score.tpq, text))
        score.tracks[0].lyrics.append(TextMeta(quarter * score.tpq, text))
    return score.dumps_midi()


def band_piece(**options):
    return read_midi(band_midi(**options))


def true_boundaries(form=FORM, beats=4):
    return [float(place * BARS * beats) for place in range(1, len(form))]
