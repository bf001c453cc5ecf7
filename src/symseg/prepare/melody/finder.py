"""Choose among several tracks, by their notes, their names and the lyrics."""

from collections.abc import Sequence

import numpy as np

from symseg.formats.lyrics import FEWEST_SYLLABLES, Syllable
from symseg.piece import Floats
from symseg.prepare.melody.choice import is_named
from symseg.prepare.melody.cues import Lines, Passages
from symseg.prepare.melody.network import Network, forward, load_network
from symseg.prepare.melody.sung import fit, lag
from symseg.prepare.melody.turns import SUNG_PASSAGE, find_turns, passage_fits
from symseg.prepare.view import Turn, View

_NAME_BONUS = 8.0  # by design, not fitted: a name nearly always decides
# By design, not fitted. An accompaniment may fit the syllables this well by chance; from there a
# better fit soon outweighs the notes and the name, which still choose among tracks that double.
_CHANCE_FIT, _FIT_BONUS = 0.45, 40.0
_WRITTEN_UNDER_BONUS = 4.0
_SINGERS_SHARE = 0.5  # of the syllables of the part that has most
_DOUBT = 1.0  # the log odds that a passage needs without lyrics, chosen on held-out files


def follow_melody(
    view: View, tracks: list[int], network: Network | None
) -> tuple[int, tuple[Turn, ...]]:
    """The melody's own track, and the turns that others take."""
    lines, network = Lines(view.piece, tracks), network or load_network()
    by_notes = forward(network, "track", lines.track_cues)
    scores = by_notes + _NAME_BONUS * np.array([is_named(view.piece, track) for track in tracks])
    syllables, bonus = _sung(view, lines, int(scores.argmax()))
    main = int((scores + bonus).argmax())

    def judge(passages: Passages) -> Floats:
        if bonus[main] > 0:
            return passage_fits(lines, passages, syllables) - SUNG_PASSAGE
        cues = lines.passage_cues(passages, main, by_notes)
        return np.asarray(forward(network, "passage", cues) - _DOUBT)

    turns, notes = find_turns(lines, main, judge), view.notes
    return tracks[main], tuple(Turn(t, int(notes[a]), int(notes[b])) for t, a, b in turns)


def _sung(view: View, lines: Lines, favourite: int) -> tuple[list[Floats], Floats]:
    """For each track, the times of the syllables that it may sing, and how much they favour it."""
    if not (words := view.lyrics()) or len(times := _times(view, words)) < FEWEST_SYLLABLES:
        return [], np.zeros(len(lines.tracks))
    onsets = lines.onsets()
    if words[0].track is None:
        tries = [times + delay for delay in dict.fromkeys((0.0, lag(onsets[favourite], times)))]
        fits, syllables = max(
            (([fit(line, tried) for line in onsets], tried) for tried in tries),
            key=lambda pair: max(pair[0]),
        )
        return [syllables] * len(onsets), _FIT_BONUS * np.maximum(np.array(fits) - _CHANCE_FIT, 0)
    own = [_times(view, [word for word in words if word.track == track]) for track in lines.tracks]
    sizes = np.array(list(map(len, own)))
    sings = sizes > _SINGERS_SHARE * sizes.max()
    # A hymn's words may stand under the alto alone, and are the soprano's too.
    shares = np.where(sings, 1, [fit(line, times) for line in onsets])
    return own, _FIT_BONUS * np.maximum(shares - _CHANCE_FIT, 0) + _WRITTEN_UNDER_BONUS * sings


def _times(view: View, syllables: Sequence[Syllable]) -> Floats:
    return view.grid_from_file(np.array(sorted({syllable.quarter for syllable in syllables})))
