"""The gradient of a batch's loss, for a semi-Markov conditional random field and its scout."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from symseg.core.decoding import loss_gradient
from symseg.core.padding import padded
from symseg.phrases.learned.cue_rows import Cues
from symseg.phrases.learned.design import Design
from symseg.phrases.learned.groups import Groups, find_groups, relate_groups
from symseg.phrases.learned.network import Network, briefing
from symseg.phrases.learned.span_scores import head_count, head_gradient, score_spans
from symseg.piece import Ints, Singles

_PHRASES_IN_FULL = 10
_SLOT_WEIGHT = _SCOUT_WEIGHT = 0.5
# The log odds that a label gives its unit. They are finite, so that a phrase may be cut if it is
# too long, or go on past a start that the scout has missed.
_PULL = 12.0


class Exercise(NamedTuple):
    cues: Cues
    starts: Ints  # the first unit of each phrase, and then the end
    slots: Ints | None = None  # for each beat, the slot in which a phrase starts, or -1

    @property
    def weight(self) -> np.float32:
        """Short songs weigh alike however many phrases they have, as in the `paper` convention."""
        return np.float32(1 / min(len(self.starts), _PHRASES_IN_FULL))

    @property
    def is_start(self) -> Singles:
        flags = np.zeros(len(self.cues.units), np.float32)
        flags[self.starts[:-1]] = 1
        return flags


def add_gradient(network: Network, batch: Sequence[Exercise], kind: torch.dtype) -> None:
    """To that of the network's weights, which are tensors of this `kind`."""
    design, rows = network.design, [exercise.cues.units for exercise in batch]
    told, present = padded(rows, kind), _presence(rows, kind)
    edges = [np.arange(len(own) + 1) for own in rows]
    outputs = []
    if design.scout:
        heard, scouted = network.scout(told, present)
        odds = _unpadded(scouted, rows)
        outputs.append((scouted, list(map(_by_odds, batch, odds))))
        edges, ends, rows = map(list, zip(*map(find_groups, odds), strict=True))
        places = padded(ends, torch.int64) + told.shape[1] * torch.arange(len(told))[:, None, None]
        told = briefing(told.flatten(0, 1), heard.flatten(0, 1), places, padded(rows, kind), torch)
        present = _presence(rows, kind)
    groups = [relate_groups(design, own.cues, at) for own, at in zip(batch, edges, strict=True)]
    relations = padded([own.relations for own in groups], kind, ragged=(1, 2))
    heads = network.judge(told, relations, present)
    judged = zip(batch, groups, _unpadded(heads, rows), strict=True)
    outputs.append((heads, [_by_head(design, *each) for each in judged]))
    torch.autograd.backward([own for own, _ in outputs], [padded(by, kind) for _, by in outputs])


def _by_odds(exercise: Exercise, odds: Singles) -> Singles:
    chances = (1 + np.tanh(odds / 2)) / 2
    return np.asarray((chances - exercise.is_start) * (_SCOUT_WEIGHT * exercise.weight))


def _by_head(design: Design, exercise: Exercise, groups: Groups, heads: Singles) -> Singles:
    scores, links = score_spans(design, heads, groups.spans)
    labels = np.where(exercise.is_start[groups.firsts, None], _PULL, -_PULL)
    by_head = head_gradient(design, heads, groups.spans, *loss_gradient(scores, labels, links))
    if exercise.slots is not None:
        slots = exercise.slots[groups.firsts]
        known, own = np.flatnonzero(slots >= 0), slice(head_count(design), None)
        chances = torch.from_numpy(heads[known, own]).softmax(1).numpy()
        chances[np.arange(len(known)), slots[known]] -= 1
        by_head[known, own] = _SLOT_WEIGHT * chances
    return by_head * exercise.weight


def _presence(rows: Sequence[Singles], kind: torch.dtype) -> torch.Tensor:
    return padded([np.ones((len(own), 1), np.float32) for own in rows], kind)


def _unpadded(batch: torch.Tensor, rows: Sequence[Singles]) -> list[Singles]:
    pieces = zip(batch.detach().float().numpy(), rows, strict=True)
    return [values[: len(own)] for values, own in pieces]
