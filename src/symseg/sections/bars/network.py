"""Small networks over a piece's bars, which give both levels and the names in one pass.

Each block lets a bar look at the bars 1, 2, 4, 8 and 16 away, at its repeats and at the whole
piece. For each level, one head scores each bar line alone, and another scores lines and section
lengths for the semi-Markov decoder. The same code runs on NumPy arrays to predict and on torch
tensors to train.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from symseg.core.decoding import marginals
from symseg.methods import Options, Segmenter
from symseg.piece import Ints, Singles
from symseg.sections.bars.cues import CUE_COUNT, REPEAT_KINDS, BarCues, describe
from symseg.sections.bars.grid import Grid
from symseg.sections.bars.naming import Vocabulary
from symseg.sections.bars.parts import PART_CUES, PART_TRAITS
from symseg.sections.bars.sectioning import (
    LONGEST,
    OPEN_LENGTH,
    BarScores,
    Scorer,
    build_from_scorer,
    section_lengths,
)

LEVELS = 2  # coarse and fine
HINTS = 2  # further kinds of line, which are only learnt for what they teach
OFFSETS = (0, 1, -1, 2, -2, 4, -4, 8, -8, 16, -16)
_REACH = 16
_EARS, _TRAIT_WIDTH = 3, 16  # each ear is a weighted mean of the parts

Network = dict[str, Singles]  # `<layer>.weight` and `<layer>.bias`


class NetworkSize(NamedTuple):
    width: int = 48
    message: int = 16
    blocks: int = 3

    def layers(self, names: Vocabulary) -> dict[str, tuple[int, int]]:
        heard = self.message * (len(OFFSETS) + REPEAT_KINDS + 1)
        return {
            "cues": (CUE_COUNT, self.width),
            "traits": (PART_TRAITS, _TRAIT_WIDTH),
            "ears": (_TRAIT_WIDTH, _EARS),
            "parts": (_EARS * PART_CUES, self.width),
            **{f"send{block}": (self.width, self.message) for block in range(self.blocks)},
            **{f"receive{block}": (heard, self.width) for block in range(self.blocks)},
            "lines": (self.width, 2 * LEVELS + HINTS),
            "lengths": (self.width, LEVELS * (OPEN_LENGTH + 1)),
            "names": (self.width, len(names.classes)),
        }

    @classmethod
    def of(cls, network: Mapping[str, Any]) -> "NetworkSize":
        width, message = network["send0.weight"].shape[-2:]
        return cls(width, message, sum(name.startswith("send") for name in network) // 2)


class SectionModel(NamedTuple):
    centre: Singles  # of each cue
    scale: Singles  # 0 hides a cue
    networks: list[Network]
    names: Vocabulary
    levels: int  # 1 if it has seen no fine sections
    longest: int  # the bars of a coarse section, for the decoder


class Outputs(NamedTuple):
    alone: Any  # (pieces, bars, LEVELS + HINTS): log odds of each line
    decoded: Any  # (pieces, bars, LEVELS): its score for the decoder
    lengths: Any  # (pieces, LEVELS, lengths)
    names: Any  # (pieces, bars, classes)


def forward(
    network: Mapping[str, Any],
    cues: BarCues,
    is_bar: Any,
    library: Any = np,
    dropout: Callable[[Any], Any] = lambda values: values,
) -> Outputs:
    """The cues have a first axis for the pieces. `is_bar`, (pieces, bars, 1), is 0 on padding."""

    def layer(name: str, values: Any) -> Any:
        return values @ network[f"{name}.weight"] + network[f"{name}.bias"]

    def mean(values: Any) -> Any:
        return is_bar.swapaxes(1, 2) @ values / bar_counts

    bar_counts = is_bar.sum(axis=1, keepdims=True)
    pieces, parts, bars, _ = cues.parts.shape
    size = NetworkSize.of(network)
    appeal = layer("ears", layer("traits", cues.traits).clip(min=0)).clip(-8, 8)
    ears = library.exp(2 * appeal) * cues.traits[:, :, :1]
    ears = (ears / (ears.sum(axis=1, keepdims=True) + 1e-9)).swapaxes(1, 2)
    played = (ears @ cues.parts.reshape(pieces, parts, -1)).reshape(pieces, _EARS, bars, -1)
    played = played.swapaxes(1, 2).reshape(pieces, bars, -1)
    state = (layer("cues", cues.values) + layer("parts", played)).clip(min=0)
    margin = library.zeros((pieces, _REACH, size.message), dtype=state.dtype)
    repeats = cues.repeats.reshape(pieces, -1, bars)
    for block in range(size.blocks):
        message = layer(f"send{block}", dropout(state)) * is_bar
        padded = library.concatenate([margin, message, margin], axis=1)
        heard = [padded[:, _REACH + offset : _REACH + offset + bars] for offset in OFFSETS]
        echoes = (repeats @ message).reshape(pieces, REPEAT_KINDS, bars, -1)
        heard += list(echoes.swapaxes(0, 1))
        heard.append(mean(message) * is_bar)
        state = state + layer(f"receive{block}", library.concatenate(heard, axis=2)).clip(min=0)
    state = dropout(state)
    lines = layer("lines", state)
    return Outputs(
        lines[..., LEVELS:],
        lines[..., :LEVELS],
        layer("lengths", mean(state)).reshape(pieces, LEVELS, -1),
        layer("names", state),
    )


def level_lengths(lengths: Ints) -> tuple[Ints, Ints]:
    """The sections that the decoder weighs at each level."""
    return lengths, lengths[:, :LONGEST]


def build_scorer(model: SectionModel) -> Scorer:
    """It gives the mean over the networks and their two heads."""
    networks = [_for_raw_cues(network, model) for network in model.networks]

    def score(grid: Grid, similarity: Singles) -> BarScores:
        batch = BarCues(*(array[None] for array in describe(grid, similarity)))
        is_bar = np.ones((1, len(grid), 1), np.float32)
        lengths = level_lengths(section_lengths(grid, model.longest))[: model.levels]
        lines = np.zeros((len(grid), model.levels))
        names = np.zeros((len(grid), len(model.names.classes)), np.float32)
        for network in networks:
            outputs = Outputs(*(each[0] for each in forward(network, batch, is_bar)))
            lines += (1 + np.tanh(outputs.alone[:, : model.levels] / 2)) / 2
            for level, own in enumerate(lengths):
                scores = outputs.decoded[:, level, None] + outputs.lengths[level].take(own)
                lines[:, level] += marginals(scores).starts
            odds = np.exp(outputs.names - outputs.names.max(axis=1, keepdims=True))
            names += odds / odds.sum(axis=1, keepdims=True)
        return BarScores(lines / (2 * len(networks)), names / len(networks))

    return score


def _for_raw_cues(network: Network, model: SectionModel) -> Network:
    """With a first layer that also centres and scales them."""
    weight = model.scale[:, None] * network["cues.weight"]
    bias = network["cues.bias"] - model.centre @ weight
    return network | {"cues.weight": weight, "cues.bias": bias}


def build_predictor(model: SectionModel, options: Options) -> Segmenter:
    return build_from_scorer(build_scorer(model), options, model.names)
