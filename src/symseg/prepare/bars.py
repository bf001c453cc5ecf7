"""Times as musicians name them: by bar, printed number and beat."""

import numpy as np

from symseg.piece import EPSILON, Floats, Ints, Meter, Piece


def bar_numbers(piece: Piece, quarters: Floats) -> Ints:
    """Counted from 1, with a pickup as bar 0."""
    return piece.bar_at(quarters) + (0 if piece.pickup else 1)


def printed_numbers(piece: Piece) -> Ints:
    """One for each bar. Where the file prints none, the bars are counted."""
    if len(piece.bar_numbers):
        return piece.bar_numbers
    return bar_numbers(piece, np.append(0.0, piece.bar_starts[1:]))


def nearest_lines(lines: Floats, quarters: Floats) -> Ints:
    """The index of the bar line nearest to each time; halfway goes to the later one."""
    return np.searchsorted((lines[:-1] + lines[1:]) / 2, quarters + EPSILON)


def meter_lengths(piece: Piece, quarters: Floats) -> tuple[Floats, Floats]:
    """The length of a bar and of a beat at each time. In free meter a bar has none."""
    changes, bars, beats = np.array(
        [
            (meter.quarter, meter.bar_length, meter.beat_length)
            for meter in (Meter(0), *piece.meters)
        ]
    ).T
    current = np.searchsorted(changes[1:], quarters + EPSILON)
    return bars[current], beats[current]


def downbeats(piece: Piece, quarters: Floats) -> Floats:
    """Beat 1 of the bar that holds each time. That of a pickup lies before the piece."""
    lines = np.append(0.0, piece.bar_starts[1:])
    if piece.pickup:
        lines[0] = piece.pickup - piece.meters[0].bar_length
    return np.asarray(lines[piece.bar_at(quarters)])


def beat_numbers(piece: Piece, quarters: Floats, beat: float | None = None) -> Floats:
    """From 1, and 2.5 is halfway between the second beat and the third.

    `beat` is the length of every beat, where the meter doesn't give it.
    """
    lengths = beat or meter_lengths(piece, quarters)[1]
    return 1 + (quarters - downbeats(piece, quarters)) / lengths


def first_downbeat(piece: Piece) -> float:
    """The bar line that the opening upbeat leads into; without one, that of the first note.

    An upbeat is a short first bar or, as MIDI has it, music that enters in a bar's second half.
    """
    lines = piece.bar_starts
    if not len(lines) or not len(piece):
        return 0.0
    return max(float(lines[nearest_lines(lines, piece.onset[:1])[0]]), piece.pickup)
