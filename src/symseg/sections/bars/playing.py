"""Cues from what is played in each bar and next to it, with a row for each cue."""

import math

import numpy as np

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints, Singles
from symseg.prepare.grid.sounds import CRASHES
from symseg.sections.bars.grid import Grid, pitch_class

# General MIDI percussion.
_DRUMS = {
    "kick": (35, 36),
    "snare": (38, 40),
    "stick": (37, 39),
    "toms": (41, 43, 45, 47, 48, 50),
    "closed_hat": (42, 44),
    "open_hat": (46,),
    "crash": CRASHES,
    "ride": (51, 53, 59),
}
_DRUM_FAMILY = np.full(128, len(_DRUMS))
for _family, _pitches in enumerate(_DRUMS.values()):
    _DRUM_FAMILY[list(_pitches)] = _family
_SPANS = (1, 2, 4, 8)  # bars over which parts enter and leave
# The rows of `track_cues`. Turns have two for each span, fourths four, and edges two for each end.
_PLAYERS, _ENTRIES, _TURNS, _NOTES, _FOURTHS, _VELOCITY, _EDGES = 0, 1, 2, 10, 11, 15, 16
_MOST_STRAY, _LEAST_STRAY, _MEAN_STRAY, _TRACK_ROWS = 20, 21, 22, 23
_INTERVALS = np.subtract.outer(np.arange(12), np.arange(12)) % 12


def track_cues(grid: Grid) -> Floats:
    """Parts that enter, leave or breathe, and how loud and busy the whole is."""
    bars, tracks = len(grid), int(grid.track.max(initial=0)) + 1
    notes, so_far = np.zeros((tracks, bars, 5), np.int64), np.zeros(bars + 1, np.int64)
    rows = np.zeros((_TRACK_ROWS, bars))
    _follow_tracks(grid.track, grid.bar, grid.fourth, grid.velocity, notes, so_far, rows)
    for counts in (rows[_TURNS:_NOTES], rows[_EDGES:_MOST_STRAY:2]):
        np.sqrt(counts, out=counts)
    rows[_FOURTHS:_VELOCITY] /= rows[_NOTES] + 1
    rows[_VELOCITY] /= (rows[_NOTES] + 0.1) * 64
    rows[_NOTES] = np.log1p(rows[_NOTES] / grid.lengths)
    rows[_MEAN_STRAY] /= rows[_PLAYERS] + 1
    rows[_PLAYERS] /= 4
    return rows


@compiled
def _follow_tracks(
    tracks: Ints, bars: Ints, fourths: Ints, velocity: Ints, notes: Ints, so_far: Ints, rows: Floats
) -> None:
    """Counts the parts that are heard for the first time, that play on only one side of a line
    within each span, and that leave an edge of the bar empty, or that and the bar beside it.

    `notes` gets each track's in each fourth of each bar, and last in the whole bar. `so_far` is
    room for the bars in which a track has played before each line.
    """
    count = rows.shape[1]
    for note in range(len(tracks)):
        notes[tracks[note], bars[note], fourths[note]] += 1
        rows[_VELOCITY, bars[note]] += velocity[note]
    for track in range(len(notes)):
        own, habit = notes[track], 0.0
        for bar in range(count):
            for fourth in range(4):
                own[bar, -1] += own[bar, fourth]
                rows[_FOURTHS + fourth, bar] += own[bar, fourth]
            so_far[bar + 1] = so_far[bar] + (own[bar, -1] > 0)
            habit += math.log(1.0 + own[bar, -1])
        for bar in range(count):
            for index in range(len(_SPANS)):
                before = so_far[bar] - so_far[max(bar - _SPANS[index], 0)]
                after = so_far[min(bar + _SPANS[index], count)] - so_far[bar]
                rows[_TURNS + 2 * index, bar] += after * (before == 0) / _SPANS[index]
                rows[_TURNS + 2 * index + 1, bar] += before * (after == 0) / _SPANS[index]
            # How far the part strays from its own habits, which is what a fill or a held note does.
            played = own[bar, -1]
            stray = math.log(1.0 + played) - habit / so_far[count] if played else 0.0
            rows[_MOST_STRAY, bar] = max(rows[_MOST_STRAY, bar], stray) if track else stray
            rows[_LEAST_STRAY, bar] = min(rows[_LEAST_STRAY, bar], stray) if track else stray
            if not played:
                continue
            rows[_MEAN_STRAY, bar] += stray
            rows[_PLAYERS, bar] += 1
            rows[_NOTES, bar] += played
            rows[_ENTRIES, bar] += so_far[bar] == 0
            # Parts that enter late lead into the next bar; those that stop early have just closed.
            if own[bar, 0] + own[bar, 1] == 0:
                rows[_EDGES, bar] += 1
                rows[_EDGES + 1, bar] += so_far[bar] == so_far[max(bar - 1, 0)]
            if own[bar, 0] == played:
                rows[_EDGES + 2, bar] += 1
                rows[_EDGES + 3, bar] += so_far[bar + 1] == so_far[min(bar + 2, count)]


def drum_cues(drums: Grid) -> Singles:
    """Each family of drums on the downbeat, in the rest of the first half and in the second."""
    part = (drums.step > 0) + drums.fourth // 2
    families = len(_DRUMS) + 1
    counts = drums.table(drums.bar, _DRUM_FAMILY[drums.pitch] * 3 + part, families * 3)
    return np.log(1 + counts, dtype=np.float32).T


def pitch_cues(grid: Grid) -> Floats:
    """Harmony against the piece's own, register, and held notes."""
    notes, bass = grid.pitched, grid.bass
    roots = grid.table(bass.bar, pitch_class(bass.pitch), 12, 1.0 + (bass.step == 0))
    classes = np.array([(grid.chroma[:, 0] + grid.chroma[:, 1]).T, roots.T])
    # A soft guess at the tonic, where a hard one could fall differently after transposing.
    sounded, rooted = classes.sum(axis=2)
    tonic = (sounded * rooted / len(grid) ** 2) ** 2
    tonic /= tonic.sum() + 1e-9
    degrees = 2 * tonic[_INTERVALS].T @ (classes / (classes.sum(axis=1, keepdims=True) + 0.1))
    mean = int(notes.pitch.sum()) / max(len(notes.pitch), 1)
    sums, most = np.zeros((2, 4, len(grid)))
    _measure_notes(
        notes.bar, notes.offset, notes.duration, notes.pitch, mean, grid.lengths, sums, most
    )
    return np.concatenate([*degrees, sums[1:] / (sums[0] + 0.1), most])


@compiled
def _measure_notes(
    bars: Ints,
    offset: Floats,
    duration: Floats,
    pitch: Ints,
    mean: float,
    lengths: Floats,
    sums: Floats,
    most: Floats,
) -> None:
    for note in range(len(bars)):
        bar, release = bars[note], offset[note] + duration[note]
        height, held = (pitch[note] - mean) / 12, min(duration[note] / lengths[bar], 2.0)
        sums[0, bar] += 1
        sums[1, bar] += height
        sums[2, bar] += held
        sums[3, bar] += release > lengths[bar] + 0.25
        most[0, bar] = max(most[0, bar], height)
        most[1, bar] = max(most[1, bar], -height)
        most[2, bar] = max(most[2, bar], held)
        most[3, bar] = max(most[3, bar], min(release / lengths[bar], 2.0))


def meter_cues(grid: Grid) -> Floats:
    """Odd bars, changes of meter and tempo, and the distance from either end."""
    usual, bar = grid.usual_lengths, np.arange(len(grid))
    share = np.minimum(grid.lengths / usual, 2)
    tempo = np.log2(grid.tempos.clip(20, 400) / 120)
    now = np.array([grid.lengths, usual, tempo])
    changes = now - now[:, np.maximum(bar - 1, 0)]
    hurry = (4 * changes[2]).clip(-1, 1)
    nearness = np.exp(bar / [[-2], [-8]])
    rows = [
        *(share - 1, share < 0.99, share > 1.01),
        *(changes[:2].round(6) != 0),
        *(tempo, np.log2(usual / 4), hurry, np.abs(hurry) > 0.02),
        *nearness,
        *nearness[:, ::-1],
        np.full(len(grid), np.log(len(grid) / 100)),
    ]
    return np.array(rows, np.float64)
