"""Letters for sections: those that repeat each other share one."""

from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from symseg.piece import Floats, Ints
from symseg.sections.bars.similarity import Singles, view_indices


class FormSettings(NamedTuple):
    """Chosen on SLMS's training files by benchmarks/choose_form_settings.py."""

    views: tuple[str, ...] = (
        *("tracks", "density", "rhythm", "track_rhythm", "drum_kit"),
        *("chroma", "bass", "notes", "intervals", "top_line"),
    )
    bars_compared: int = 4
    length_penalty: float = 0.75
    same_above: float = 0.35


def form_letters(vectors: list[Singles], lines: Ints) -> tuple[str, ...]:
    settings = FormSettings()
    return deal_letters(section_likeness(vectors, lines, settings), settings.same_above)


def deal_letters(likeness: Floats, same_above: float) -> tuple[str, ...]:
    """In order of playing, each section takes the letter whose sections are most like it."""
    letters = np.zeros(len(likeness), np.int64)
    for section in range(1, len(letters)):
        earlier = letters[:section]
        means = np.bincount(earlier, likeness[section, :section]) / np.bincount(earlier)
        letters[section] = means.argmax() if means.max() > same_above else len(means)
    return tuple(map(_letter, letters.tolist()))


def section_likeness(vectors: list[Singles], lines: Ints, settings: FormSettings) -> Floats:
    """Sections compared bar by bar from their starts: 1 for a copy, and 0 for two that are no
    more alike than any two bars of the piece."""
    views = view_indices(*settings.views)
    bars = np.hstack([vectors[view] for view in views]) / len(views) ** 0.5
    starts = np.append(0, lines)
    lengths = np.diff(starts, append=len(bars))
    matched = np.zeros((len(starts), len(starts)))
    for bar in range(min(settings.bars_compared, lengths.max())):
        rows = bars[np.minimum(starts + bar, len(bars) - 1)] * (bar < lengths)[:, None]
        matched += rows @ rows.T
    shorter, longer = np.minimum.outer(lengths, lengths), np.maximum.outer(lengths, lengths)
    chance = min(float(np.square(bars.mean(axis=0)).sum()), 0.95)
    likeness = (matched / np.minimum(shorter, settings.bars_compared) - chance) / (1 - chance)
    return np.asarray(likeness - settings.length_penalty * (1 - shorter / longer))


def _letter(number: int) -> str:
    """A to Z, then AA, AB and so on."""
    higher, last = divmod(number, len(ascii_uppercase))
    return (_letter(higher - 1) if higher else "") + ascii_uppercase[last]
