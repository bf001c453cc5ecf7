"""The melody's way through a piece: its own track, and the turns that others take."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from symseg.core.errors import SymsegError
from symseg.piece import EPSILON, Ints, Piece
from symseg.prepare.melody.choice import describe_track, find_track, pitched_tracks
from symseg.prepare.melody.skyline import top_line
from symseg.prepare.melody.style import Style
from symseg.prepare.view import Turn, View

if TYPE_CHECKING:
    from symseg.prepare.melody.network import Network


class Route(NamedTuple):
    track: int  # an index into the piece's tracks
    turns: tuple[Turn, ...] = ()
    is_texture: bool = False  # all voices are taken, and this one only leads


# A user's number or name, a route found earlier, or a style. None asks for the likeliest melody.
TrackChoice = int | str | Route | Style | None


def find_route(
    view: View, wanted: int | str | Route | None = None, network: "Network | None" = None
) -> Route:
    """A track that is asked for is never left."""
    if isinstance(wanted, Route):
        return wanted
    if not (tracks := pitched_tracks(view.piece)):
        raise SymsegError("it holds no pitched notes")
    if wanted is not None:
        return Route(find_track(view.piece, tracks, wanted))
    if len(tracks) == 1:
        return Route(tracks[0])
    from symseg.prepare.melody.finder import follow_melody  # imports numba

    return Route(*follow_melody(view, tracks, network))


def choose_track(piece: Piece, wanted: int | str | None = None) -> int:
    """The track with the given number or name or, without one, the likeliest melody."""
    return find_route(View.whole(piece), wanted).track


def notes_along(view: View, route: Route) -> Ints:
    """The top line, as indices into the view's piece."""
    piece, file = view.piece, view.file
    is_member = piece.track == route.track
    if route.turns:
        is_guest = np.zeros(len(file), bool)
        for track, first, last in route.turns:
            is_guest[first : last + 1] |= file.track[first : last + 1] == track
        is_member |= is_guest[view.notes]
    return top_line(piece, is_member.nonzero()[0])


def describe_route(piece: Piece, route: Route, notes: Ints) -> str | None:
    """None if there were no other notes to take."""
    if len(notes) == len(piece) and not route.turns:
        return None
    own = np.count_nonzero((piece.track == route.track) & (piece.duration > EPSILON))
    has_more = np.count_nonzero(piece.track[notes] == route.track) < own
    if not has_more and len(pitched_tracks(piece)) == 1:
        return None
    guests = [describe_track(piece, track) for track in dict.fromkeys(t.track for t in route.turns)]
    words = describe_track(piece, route.track) + ", top line" * bool(has_more)
    return words + f", in turn with {' and '.join(guests)}" * bool(guests)
