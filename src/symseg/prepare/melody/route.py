"""The melody's way through a piece: its own track, and the turns that others take."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from symseg.formats.lyrics import FEWEST_SYLLABLES, Syllable
from symseg.piece import EPSILON, Floats, Ints, Piece
from symseg.prepare.melody.choice import choose_track, describe_track, pitched_tracks, track_scores
from symseg.prepare.melody.cues import Lines, Passages
from symseg.prepare.melody.network import Network, forward, load_network
from symseg.prepare.melody.skyline import top_line
from symseg.prepare.melody.style import Style
from symseg.prepare.melody.sung import fit, lag
from symseg.prepare.melody.turns import SUNG_PASSAGE, find_turns, passage_fits
from symseg.prepare.view import Turn, View

# By design, not fitted. An accompaniment may fit the syllables this well by chance; from there a
# better fit soon outweighs the notes and the name, which still choose among tracks that double.
_CHANCE_FIT, _FIT_BONUS = 0.45, 40.0
_WRITTEN_UNDER_BONUS = 4.0
_SINGERS_SHARE = 0.5  # of the syllables of the part that has most
_DOUBT = 1.0  # the log odds that a passage needs without lyrics, chosen on held-out files


class Route(NamedTuple):
    track: int  # an index into the piece's tracks
    turns: tuple[Turn, ...] = ()


# A user's number or name, a route found earlier, or a style. None asks for the likeliest melody.
TrackChoice = int | str | Route | Style | None


def find_route(
    view: View, wanted: int | str | Route | None = None, network: Network | None = None
) -> Route:
    """A track that is asked for is never left."""
    if isinstance(wanted, Route):
        return wanted
    if wanted is not None or len(tracks := pitched_tracks(view.piece)) < 2:
        return Route(choose_track(view.piece, wanted))
    lines, network = Lines(view.piece, tracks), network or load_network()
    scores = track_scores(lines, network)
    syllables, bonus = _sung(view, lines, int(scores.argmax()))
    main = int((scores + bonus).argmax())

    def judge(passages: Passages) -> Floats:
        if bonus[main] > 0:
            return passage_fits(lines, passages, syllables) - SUNG_PASSAGE
        cues = lines.passage_cues(passages, main, forward(network, "track", lines.track_cues))
        return np.asarray(forward(network, "passage", cues) - _DOUBT)

    notes = view.notes
    turns = find_turns(lines, main, judge)
    return Route(tracks[main], tuple(Turn(t, int(notes[a]), int(notes[b])) for t, a, b in turns))


def _sung(view: View, lines: Lines, favourite: int) -> tuple[list[Floats], Floats]:
    """For each track, the times of the syllables that it may sing, and how much they favour it."""
    words, onsets = view.lyrics(), lines.onsets()
    if len(times := _times(view, words)) < FEWEST_SYLLABLES:
        return [], np.zeros(len(onsets))
    if words[0].track is None:
        shifted = times + lag(onsets[favourite], times)
        fits, syllables = max(
            (([fit(line, tried) for line in onsets], tried) for tried in (times, shifted)),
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
    return view.grid_from_file(np.unique([syllable.quarter for syllable in syllables]))


def notes_along(view: View, route: Route) -> Ints:
    """The top line, as indices into the view's piece."""
    piece, in_file = view.piece, view.notes
    is_member = piece.track == route.track
    for track, first, last in route.turns:
        is_member |= (piece.track == track) & (in_file >= first) & (in_file <= last)
    return top_line(piece, np.flatnonzero(is_member))


def describe_route(piece: Piece, route: Route, notes: Ints) -> str | None:
    """None if there were no other notes to take."""
    own = np.sum((piece.track == route.track) & (piece.duration > EPSILON))
    has_more = np.sum(piece.track[notes] == route.track) < own
    if not has_more and len(pitched_tracks(piece)) == 1:
        return None
    guests = [describe_track(piece, track) for track in dict.fromkeys(t.track for t in route.turns)]
    words = describe_track(piece, route.track) + ", top line" * bool(has_more)
    return words + f", in turn with {' and '.join(guests)}" * bool(guests)
