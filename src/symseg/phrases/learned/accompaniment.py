"""What the other parts do around each note of a melody."""

import numpy as np

from symseg.core.arrays import ahead, median, steps
from symseg.phrases.learned.sound import keys_of, sound_in, sums_around, unlikeness
from symseg.piece import Floats, Ints, Piece, Singles
from symseg.prepare.grid.sounds import CRASHES

ACCOMPANIMENT_CUES = 47
_EARLY = 0.1  # of a half bar
_DRUM_KINDS = np.zeros(128, np.int64)
_DRUM_KINDS[[*CRASHES]] = 1
_DRUM_KINDS[[41, 43, 45, 47, 48, 50]] = 2  # General MIDI's toms, which lead up to a start
_PARTS_TOLD_APART = 16  # a power of two
# In half bars. Chords are compared across a line at two reaches, and then with three other places.
_CHORD_REACHES, _CHORD_LAGS = np.array([1, 4, 2, 2, 2]), np.array([[1], [4], [8], [-8], [16]])
_PART_REACHES = np.array([2, 4, 8])
_SILENCE_AND_CLASSES, _ROOT_AND_FIFTH = np.arange(-1, 12)[:, None], np.array([[0], [7]])


def accompaniment_cues(line: Piece) -> Singles:
    """A row for each note. They are all 0 for a melody that is alone."""
    others, lines = line.accompaniment, line.bar_starts
    if others is None or len(lines) < 3:
        return np.zeros((len(line), ACCOMPANIMENT_CUES), np.float32)
    usual = median(steps(lines[1:]))
    opening, closing = lines[1] - usual * np.arange(3, 0, -1), usual * np.arange(1, 4)
    opening = np.minimum(opening, np.arange(-2, 1) * usual)
    lines = np.concatenate([opening, lines[1:], max(lines[-1], line.end - usual) + closing])
    edges = np.interp(np.arange(2 * len(lines) - 1) / 2, np.arange(len(lines)), lines)
    sound = sound_in(others, edges, _EARLY)
    chroma = np.sqrt(sound.chroma)
    place = np.interp(line.onset, edges, np.arange(len(edges)))
    cell = (place + _EARLY).astype(np.int64).clip(0, len(chroma) - 1)
    at_edges = _changes(others, edges, chroma, sound.lowest)
    bar = cell // 2 * 2
    tonic = keys_of(chroma.sum(axis=0), int(line.pitch[0])) % 12
    bass = sound.lowest[cell]
    times = np.append(line.onset, line.end)
    struck = steps(others.onset.searchsorted(times - 0.05))
    pace = len(others) * steps(times) / max(line.end, 1.0)
    rows = [
        np.ones((1, len(line))),
        at_edges[:, bar],
        at_edges[:, np.minimum(bar + 2, len(chroma) - 1)],
        at_edges[:2, cell],
        np.where(bass < 0, -1, (bass - tonic) % 12) == _SILENCE_AND_CLASSES,
        ((line.pitch - bass) % 12 == _ROOT_AND_FIFTH) & (bass >= 0),
        [chroma[cell, line.pitch % 12] / (chroma.max(axis=1)[cell] + 0.1)],
        [np.log((struck + 1) / (pace + 1)).clip(-2, 2), struck == 0],
    ]
    return np.concatenate(rows, dtype=np.float32).T


def _changes(others: Piece, edges: Floats, chroma: Floats, bass: Ints) -> Floats:
    """Rows of what changes at the start of each half bar."""
    count = len(chroma)
    place = np.interp(others.onset, edges, np.arange(len(edges)), left=-2, right=-2)
    cell = np.where(place < 0, count, np.minimum(place + _EARLY, count)).astype(np.int64)

    def counted(kinds: Ints, size: int) -> Floats:
        counts = np.bincount(cell * size + kinds, minlength=(count + 1) * size)
        return counts.reshape(-1, size)[:count].astype(float)

    drums = counted(_DRUM_KINDS[others.pitch & 127] * others.is_drum, 3)
    parts = np.sqrt(counted(others.track & (_PARTS_TOLD_APART - 1), _PARTS_TOLD_APART))
    root = np.where(bass < 0, -1, bass % 12)
    busy, cells = parts.sum(axis=1), np.arange(count)
    lagged = cells - _CHORD_LAGS
    lagged[2:] %= count
    chords = unlikeness(chroma, _CHORD_REACHES, lagged)
    # Where the chords stop following those of some bars before or after, a section has turned.
    returns = 1 - np.sqrt(chords[2:].T)
    return np.array(
        [
            3 * chords[0],
            root != ahead(root, -1),
            3 * chords[1],
            *3 * np.sqrt(unlikeness(parts, _PART_REACHES, cells - _PART_REACHES[:, None])),
            drums[:, 1] > 0,
            ahead(drums[:, 2], -1) > 0,
            np.log((sums_around(busy, 0, 2) + 1) / (sums_around(busy, 2, 0) + 1)),
            np.log((ahead(busy, -1) + 1) / (sums_around(busy, 8, 0) / 8 + 1)),
            *(sums_around(returns, 0, 4) - sums_around(returns, 4, 0)).T / 2,
        ]
    )
