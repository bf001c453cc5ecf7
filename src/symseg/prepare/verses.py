"""The lyrics of a score whose repeats are written out: each pass sings its own verse."""

from collections import Counter, defaultdict

import numpy as np

from symseg.formats.lyrics import Lyrics, Syllable
from symseg.piece import DECIMALS, EPSILON, Floats
from symseg.prepare.playing import Playing
from symseg.prepare.view import View

_LONGEST_MELISMA = 4.0  # quarter notes; a verse that is silent for longer has left off


def unfolded_lyrics(written_lyrics: Lyrics, unfolded: View) -> list[Syllable]:
    """Where verses outnumber the passes, they are dealt out in turn. A refrain serves all."""
    if not (lyrics := written_lyrics()):
        return []
    verses: dict[int | None, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for syllable in lyrics:
        verses[syllable.track][syllable.verse].append(syllable.quarter)
    times = {track: {n: np.array(v[n]) for n in sorted(v)} for track, v in verses.items()}
    playing = Playing(unfolded.time, unfolded.piece.end)
    played = playing.passes([syllable.quarter for syllable in lyrics])
    passes, passed = Counter(index for _, index in played), Counter[int]()
    sung = []
    for time, index in played:
        syllable = lyrics[index]
        present = [n for n, own in times[syllable.track].items() if _sings(own, syllable.quarter)]
        dealt = present[passed[index] % len(present) :: passes[index]]
        if syllable.verse in dealt:
            verse = dealt.index(syllable.verse) + 1
            sung.append(syllable._replace(quarter=round(time, DECIMALS), verse=verse))
        passed[index] += 1
    return sung


def _sings(verse: Floats, quarter: float) -> bool:
    """Whether the verse has a syllable here, or holds one over this time."""
    after = int(verse.searchsorted(quarter - EPSILON))
    if after == len(verse):
        return False
    is_between = after > 0 and verse[after] - verse[after - 1] <= _LONGEST_MELISMA
    return bool(is_between or verse[after] < quarter + EPSILON)
