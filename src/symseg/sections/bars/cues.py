"""Numbers that describe each bar and the line before it, for the network to weigh.

None depends on the key, the order of the tracks, their names or the file's resolution.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.sections.bars.grid import Grid, shifted, standard_scores
from symseg.sections.bars.lead import describe_lead
from symseg.sections.bars.parts import describe_parts
from symseg.sections.bars.playing import drum_cues, meter_cues, pitch_cues, track_cues
from symseg.sections.bars.repetition import (
    LAG_CUES,
    LONG_REPEAT_CUES,
    lag_cues,
    long_repeat_cues,
    place_cues,
    repetition_cues,
)
from symseg.sections.bars.similarity import (
    CONTENT,
    VIEWS,
    Singles,
    block_novelty,
    repeat_weights,
    runs,
    transposed_runs,
    view_indices,
)

_TEXTURE = view_indices("density", "track_rhythm", "register")
_BLENDS = np.array(
    [np.bincount(views, minlength=len(VIEWS)) / len(views) for views in (CONTENT, _TEXTURE)],
    np.float32,
)
CUE_GROUPS = {
    "novelty": 252,
    "repetition": 282,
    "tracks": 46,
    "drums": 54,
    "pitch": 62,
    "meter": 14,
    "split bars": 2,
    "place": 52,
    "long repeats": LONG_REPEAT_CUES,
    "lead": 27,
    "lead repeats": 58,
    "periods": 3 * LAG_CUES,
}
CUE_COUNT = sum(CUE_GROUPS.values())
REPEAT_KINDS = 5


def cue_columns(group: str) -> NDArray[np.bool_]:
    return np.asarray(np.repeat(list(CUE_GROUPS), list(CUE_GROUPS.values())) == group)


class BarCues(NamedTuple):
    values: Singles  # (bars, CUE_COUNT)
    repeats: Singles  # (kinds, bars, bars): weights that average over the bar lines like each
    parts: Singles  # this and the next: as in `Parts`
    traits: Singles


def describe(grid: Grid, similarity: Singles) -> BarCues:
    blends = (_BLENDS @ similarity.reshape(len(VIEWS), -1)).reshape(2, len(grid), len(grid))
    content, texture = blends
    after, before = runs(content, 4)
    both = np.add(*runs(content + texture, 2)) / 4
    transposed = transposed_runs(grid.harmony, 4)
    parts = describe_parts(grid.pitched)
    lead = describe_lead(grid.pitched, parts.traits)
    tune, shape = (bars @ bars.T for bars in (lead.tune, lead.shape))
    sung = (tune + shape) * np.float32(0.5)
    sung_after = runs(sung, 4)[0]
    sung_elsewhere = place_cues(grid.progress, [sung_after])[2:]  # less the place itself
    groups = {
        "novelty": _with_standard_scores(np.concatenate([_novelty(similarity), _novelty(blends)])),
        "repetition": _with_standard_scores(repetition_cues([*similarity, *blends], content)),
        "tracks": _with_standard_scores(track_cues(grid)),
        "drums": _with_standard_scores(drum_cues(grid.drums)),
        "pitch": _with_standard_scores(pitch_cues(grid)),
        "meter": [meter_cues(grid)],
        "split bars": [grid.was_split[None], shifted(grid.was_split, 1)[None]],
        "place": _with_standard_scores(
            place_cues(grid.progress, [(after + before) / 2, both, transposed])
        ),
        "long repeats": [long_repeat_cues(content)],
        "lead": [lead.phrasing],
        "lead repeats": _with_standard_scores(
            np.concatenate([repetition_cues([tune, shape], sung), sung_elsewhere])
        ),
        "periods": [lag_cues(view) for view in (tune, shape, content)],
    }
    return BarCues(
        np.concatenate([rows for name in CUE_GROUPS for rows in groups[name]], dtype=np.float32).T,
        repeat_weights(np.array([after, before, both, transposed, sung_after])),
        *parts,
    )


def _with_standard_scores(rows: NDArray[Any]) -> list[NDArray[Any]]:
    """Each cue as it is, and against the rest of the piece."""
    rows = np.ascontiguousarray(rows, np.float32)
    return [rows, standard_scores(rows).clip(-4, 4)]


def _novelty(views: Singles) -> Singles:
    blocks = np.sqrt(block_novelty(views, (1, 2, 4, 8, 16)) + 1e-3, dtype=np.float32)
    nearest = np.empty((len(views), 4, views.shape[-1]), np.float32)
    _find_nearest(views, nearest)
    return np.concatenate([blocks, 1 - nearest], axis=1).reshape(-1, views.shape[-1])


@compiled
def _find_nearest(views: Singles, nearest: Singles) -> None:
    """The best match in the 8 bars before and after each, and the match 4 bars before and after."""
    last = views.shape[1] - 1
    for view in range(len(views)):
        for bar in range(last + 1):
            earlier = later = np.float32(0)
            for reach in range(1, 9):
                earlier = max(earlier, views[view, bar, max(bar - reach, 0)])
                later = max(later, views[view, bar, min(bar + reach, last)])
            nearest[view, 0, bar], nearest[view, 1, bar] = earlier, later
            nearest[view, 2, bar] = views[view, bar, max(bar - 4, 0)]
            nearest[view, 3, bar] = views[view, bar, min(bar + 4, last)]
