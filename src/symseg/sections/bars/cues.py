"""Numbers that describe each bar and the line before it, for the network to weigh.

None depends on the key, the order of the tracks, their names or the file's resolution.
"""

from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.core.compiled import compiled
from symseg.piece import Singles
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
    block_novelty,
    repeat_weights,
    runs,
    similarities,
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
    after, before = runs(content, 0, -4)
    (both,) = runs((content + texture) * 0.5, -2)
    transposed = transposed_runs(grid.harmony)
    parts = describe_parts(grid.pitched)
    lead = describe_lead(grid.pitched, parts.traits)
    tune, shape = sung_views = similarities([lead.tune, lead.shape])
    sung = (tune + shape) * 0.5
    (sung_after,) = runs(sung, 0)
    place = grid.progress.astype(np.float32)
    around = (after + before) * 0.5
    *elsewhere, sung_elsewhere = place_cues(place, around, both, transposed, sung_after)
    # These come as they are, and then again against the rest of the piece.
    doubled: dict[str, list[NDArray[Any]]] = {
        "novelty": [_novelty(similarity), _novelty(blends)],
        "repetition": [repetition_cues([similarity, blends], content)],
        "tracks": [track_cues(grid)],
        "drums": [drum_cues(grid.drums)],
        "pitch": [pitch_cues(grid)],
        "place": [np.array([place, np.abs(2 * place - 1)]), *elsewhere],
        "lead repeats": [repetition_cues([sung_views], sung), sung_elsewhere],
    }
    groups: dict[str, list[NDArray[Any]]] = {
        "meter": [meter_cues(grid)],
        "split bars": [grid.was_split[None], shifted(grid.was_split, 1)[None]],
        "long repeats": [long_repeat_cues(content)],
        "lead": [lead.phrasing],
        "periods": [lag_cues(tune, shape, content)],
    }
    plain = np.concatenate(list(chain(*doubled.values())), dtype=np.float32)
    scores, first = standard_scores(plain).clip(-4, 4), 0
    for name in doubled:
        own = slice(first, first + CUE_GROUPS[name] // 2)
        groups[name], first = [plain[own], scores[own]], own.stop
    return BarCues(
        np.concatenate([rows for name in CUE_GROUPS for rows in groups[name]], dtype=np.float32).T,
        repeat_weights(after, before, both, transposed, sung_after),
        *parts,
    )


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
