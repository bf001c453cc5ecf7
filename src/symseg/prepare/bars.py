"""Times as musicians name them: by bar, printed number and beat."""

import numpy as np

from symseg.piece import EPSILON, Floats, Ints, Meter, Piece

_FREE_METER = 0.0, Meter(0.0).bar_length, Meter(0.0).beat_length


def _first_number(piece: Piece) -> int:
    return 0 if piece.pickup else 1


def bar_numbers(piece: Piece, quarters: Floats) -> Ints:
    """Counted from 1, with a pickup as bar 0."""
    return piece.bar_at(quarters) + _first_number(piece)


def printed_numbers(piece: Piece) -> Ints:
    """One for each bar. Where the file prints none, the bars are counted."""
    if len(piece.bar_numbers):
        return piece.bar_numbers
    first = _first_number(piece)
    return np.arange(first, first + max(len(piece.bar_starts), 1))


def nearest_lines(lines: Floats, quarters: Floats) -> Ints:
    """The index of the bar line nearest to each time; halfway goes to the later one."""
    return ((lines[:-1] + lines[1:]) / 2).searchsorted(quarters + EPSILON)


def meter_lengths(piece: Piece, quarters: Floats) -> tuple[Floats, Floats]:
    """The length of a bar and of a beat at each time. In free meter a bar has none."""
    meters = [(meter.quarter, meter.bar_length, meter.beat_length) for meter in piece.meters]
    table = np.array([_FREE_METER, *meters])
    current = table[1:, 0].searchsorted(quarters + EPSILON)
    return table[:, 1][current], table[:, 2][current]


def downbeats(piece: Piece, quarters: Floats) -> Floats:
    """Beat 1 of the bar that holds each time. That of a pickup lies before the piece."""
    return _bar_origins(piece)[piece.bar_at(quarters)]


def _bar_origins(piece: Piece) -> Floats:
    first = pickup - piece.meters[0].bar_length if (pickup := piece.pickup) else 0.0
    return np.concatenate(([first], piece.bar_starts[1:]))


def places_in_bars(piece: Piece, quarters: Floats, beat: float | None) -> tuple[Ints, Ints, Floats]:
    """For each time its bar, as counted and as printed, and its beat.

    Beats count from 1, and 2.5 is halfway between the second and the third. `beat` is the length
    of every beat, where the meter doesn't give it.
    """
    bars, lengths = piece.bar_at(quarters), beat or meter_lengths(piece, quarters)[1]
    beats = 1 + (quarters - _bar_origins(piece)[bars]) / lengths
    return bars + _first_number(piece), printed_numbers(piece)[bars], beats


def first_downbeat(piece: Piece) -> float:
    """The bar line that the opening upbeat leads into; without one, that of the first note.

    An upbeat is a short first bar or, as MIDI has it, music that enters in a bar's second half.
    """
    lines = piece.bar_starts
    if not len(lines) or not len(piece):
        return 0.0
    return max(float(lines[nearest_lines(lines, piece.onset[:1])[0]]), piece.pickup)
