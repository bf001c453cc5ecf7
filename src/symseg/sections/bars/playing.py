"""Cues from what is played in each bar and next to it, with a row for each cue."""

import numpy as np

from symseg.core.compiled import compiled
from symseg.piece import Floats, Ints
from symseg.sections.bars.grid import CRASHES, Grid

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
_SPANS = np.array([1, 2, 4, 8])  # bars over which parts enter and leave
_INTERVALS = np.subtract.outer(np.arange(12), np.arange(12)) % 12


def track_cues(grid: Grid) -> Floats:
    """Parts that enter, leave or breathe, and how loud and busy the whole is."""
    bars, tracks = len(grid), int(grid.track.max(initial=0)) + 1
    cells = (grid.fourth * tracks + grid.track) * bars + grid.bar
    notes = np.bincount(cells, minlength=4 * tracks * bars).reshape(4, tracks, bars)
    counts, by_fourth = notes.sum(axis=0), notes.sum(axis=1)
    active, total = counts > 0, by_fourth.sum(axis=0)
    so_far = np.zeros((tracks, bars + 1), np.int64)
    active.cumsum(axis=1, out=so_far[:, 1:])
    entries, turns, edges = np.zeros(bars), np.zeros((4, 2, bars)), np.zeros((2, 2, bars))
    _count_turns(notes, so_far, _SPANS, entries, turns, edges)
    np.sqrt(edges[:, 0], out=edges[:, 0])
    # How far each part strays from its own habits, which is what a fill or a held note does.
    level, players = np.log1p(counts), active.sum(axis=0)
    stray = active * (level - level.sum(axis=1, keepdims=True) / np.maximum(so_far[:, -1:], 1))
    rows = [
        *(players / 4, entries, *np.sqrt(turns).reshape(-1, bars)),
        *(np.log1p(total / grid.lengths), *by_fourth / (total + 1)),
        np.bincount(grid.bar, grid.velocity, bars) / (total + 0.1) / 64,
        *edges.reshape(-1, bars),
        *(stray.max(axis=0), stray.min(axis=0), stray.sum(axis=0) / (players + 1)),
    ]
    return np.array(rows)


@compiled
def _count_turns(
    notes: Ints, so_far: Ints, spans: Ints, entries: Floats, turns: Floats, edges: Floats
) -> None:
    """Counts the parts that are heard for the first time, that play on only one side of a line
    within each span, and that leave an edge of the bar empty, or that and the bar beside it.

    `so_far` has the bars in which each track has played before each line.
    """
    _, tracks, bars = notes.shape
    for track in range(tracks):
        played = so_far[track]
        for bar in range(bars):
            for index in range(len(spans)):
                before = played[bar] - played[max(bar - spans[index], 0)]
                after = played[min(bar + spans[index], bars)] - played[bar]
                turns[index, 0, bar] += after * (before == 0) / spans[index]
                turns[index, 1, bar] += before * (after == 0) / spans[index]
            if played[bar + 1] == played[bar]:
                continue
            entries[bar] += played[bar] == 0
            # Parts that enter late lead into the next bar; those that stop early have just closed.
            if notes[0, track, bar] + notes[1, track, bar] == 0:
                edges[0, 0, bar] += 1
                edges[0, 1, bar] += played[bar] == played[max(bar - 1, 0)]
            if notes[1, track, bar] + notes[2, track, bar] + notes[3, track, bar] == 0:
                edges[1, 0, bar] += 1
                edges[1, 1, bar] += played[bar + 1] == played[min(bar + 2, bars)]


def drum_cues(drums: Grid) -> Floats:
    """Each family of drums on the downbeat, in the rest of the first half and in the second."""
    part = (drums.step > 0) + drums.fourth // 2
    families = len(_DRUMS) + 1
    return np.log1p(drums.table(_DRUM_FAMILY[drums.pitch] * 3 + part, families * 3)).T


def pitch_cues(grid: Grid) -> Floats:
    """Harmony against the piece's own, register, and held notes."""
    notes, bass = grid.pitched, grid.bass
    roots = bass.table(bass.pitch_class, 12, 1.0 + (bass.step == 0))
    classes = np.array([(grid.chroma[:, 0] + grid.chroma[:, 1]).T, roots.T])
    # A soft guess at the tonic, where a hard one could fall differently after transposing.
    tonic = (classes.sum(axis=2).prod(axis=0) / len(grid) ** 2) ** 2
    tonic /= tonic.sum() + 1e-9
    degrees = 2 * tonic[_INTERVALS].T @ (classes / (classes.sum(axis=1, keepdims=True) + 0.1))
    height = (notes.pitch - notes.pitch.sum() / max(len(notes.pitch), 1)) / 12
    sums, most = np.zeros((2, 4, len(grid)))
    _measure_notes(notes.bar, notes.offset, notes.duration, height, grid.lengths, sums, most)
    return np.concatenate([*degrees, sums[1:] / (sums[0] + 0.1), most])


@compiled
def _measure_notes(
    bars: Ints,
    offset: Floats,
    duration: Floats,
    height: Floats,
    lengths: Floats,
    sums: Floats,
    most: Floats,
) -> None:
    for note in range(len(bars)):
        bar, release = bars[note], offset[note] + duration[note]
        held = min(duration[note] / lengths[bar], 2.0)
        sums[0, bar] += 1
        sums[1, bar] += height[note]
        sums[2, bar] += held
        sums[3, bar] += release > lengths[bar] + 0.25
        most[0, bar] = max(most[0, bar], height[note])
        most[1, bar] = max(most[1, bar], -height[note])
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
