"""Pairwise F for form letters: of all pairs of bars, which share a letter and which should.

The reference is the markers' text without its numbering, so "Verse 1" and "verse 2" are the
same. Bars under any text that isn't a section's name or letter are left out.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from symseg.corpora.entry import Entry
from symseg.piece import Floats
from symseg.prepare.bars import nearest_lines
from symseg.segmentation import Segmentation

_NAMES = {
    "pre-chorus": r"pre\W*ch(orus)?",
    "chorus": r"chorus|refrain|ch|ref",
    "verse": r"verses?|couplet|strophe|strofa|v",
    "intro": r"intro(duction)?|prelude",
    "interlude": r"interlude|instrumental|instr|break",
    "bridge": r"bridge",
    "solo": r"solo",
    "outro": r"outro|postlude|coda|ending",
}
_MIN_NAMED_SECTIONS = 3


def section_name(text: str) -> str | None:
    """ "Chorus 2b" is "chorus b", and "A2" is "a"."""
    words = re.sub(r"[\d_]+", " ", text.lower()).strip()
    for name, pattern in _NAMES.items():
        if found := re.search(rf"\b(?:{pattern})\b\W*(?P<part>[a-d]\b)?", words):
            return f"{name} {found['part']}" if found["part"] else name
    return words if re.fullmatch(r"[a-z]'*", words) else None


def form_scores(entry: Entry, found: Segmentation) -> dict[str, float] | None:
    """F in percent for the letters, and for two baselines on the same sections.

    None where the markers name fewer than three sections, or none twice, or all alike.
    """
    if entry.reference is None or entry.reference_labels is None:
        return None
    names = [section_name(text) for text in entry.reference_labels]
    named = [name for name in names if name]
    if len(named) < _MIN_NAMED_SECTIONS or len(set(named)) in (1, len(named)):
        return None
    lines = entry.piece.bar_starts
    wanted = [names[section] for section in _section_of_bars(lines, entry.reference)]
    sections = _section_of_bars(lines, found.quarters)
    letters = found.labels or ("A",) * (len(found.quarters) + 1)
    return {
        "letters": pairwise_f([letters[section] for section in sections], wanted),
        "one letter for all": pairwise_f([0] * len(lines), wanted),
        "a new letter for each section": pairwise_f(sections, wanted),
    }


def _section_of_bars(lines: Floats, quarters: Floats) -> list[int]:
    return list(np.searchsorted(nearest_lines(lines, quarters), np.arange(len(lines)), "right"))


def pairwise_f(found: Sequence[object], wanted: Sequence[str | None]) -> float:
    both = [(letter, name) for letter, name in zip(found, wanted, strict=True) if name]
    claimed = _pairs(letter for letter, _ in both) + _pairs(name for _, name in both)
    return 200 * _pairs(both) / max(claimed, 1)


def _pairs(labels: Iterable[object]) -> int:
    return sum(count * (count - 1) // 2 for count in Counter(labels).values())
