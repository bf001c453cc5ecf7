"""Methods hear a score as it is played, and their answers go back to where it is written."""

from dataclasses import replace
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

import numpy as np

from symseg.piece import DECIMALS, EPSILON, Floats, Piece
from symseg.prepare.bars import first_downbeat, meter_lengths
from symseg.prepare.unfolding import returns
from symseg.prepare.view import View
from symseg.segmentation import Segmentation

_FREE_BAR = 4.0  # quarter notes that stand for a bar in free meter
_NEAR_JUMP = 1.5  # bars
_TIE_BREAK = 1e-3


class Hearing(NamedTuple):
    """One task's view of a piece, as written and as played."""

    written: View
    heard: View
    unfolded: View | None = None  # the whole piece as played; None if that is as written

    def fold(self, found: Segmentation) -> Segmentation:
        """From the heard view's time to the written view's."""
        if self.unfolded is None:
            return found
        # The start is a sure boundary, and an order of parts may put it amid the written music.
        heard = np.append(found.quarters.min(initial=_opening(self.heard)), found.quarters)
        trust = np.ones(len(heard)) if found.confidence is None else np.append(1, found.confidence)
        played = self.heard.time.to_source(heard) if self.heard.is_melody else heard
        kept = _elected(self.unfolded, played, self.heard.is_melody)
        chosen, trust = self.heard.to_file(heard[kept]), trust[kept]
        if self.heard.is_melody:
            chosen, trust = _with_cut_off_places(self.unfolded, chosen, trust)
        quarters, first = np.unique(
            self.written.from_file(chosen).round(DECIMALS), return_index=True
        )
        opening, end = _opening(self.written), self.written.piece.end
        is_inner = (quarters > opening + EPSILON) & (quarters < end - EPSILON)
        quarters, first = quarters[is_inner], first[is_inner]
        starts = self.heard.from_file(self.written.to_file(np.append(opening, quarters)))
        folded = found.moved(
            quarters,
            None if found.confidence is None else trust[first],
            np.searchsorted(found.quarters, starts + EPSILON),
        )
        labels = folded.labels and _without_gaps(folded.labels, found.labels or ())
        return replace(folded, labels=labels, finer=found.finer and self.fold(found.finer))

    def as_played(self, quarters: Floats) -> tuple[Floats, list[int]]:
        """For written boundaries, the start of every segment in the heard view, and its index.

        A jump starts a segment if it goes back, or into another one, and no boundary is at hand.
        """
        if self.unfolded is None:
            return np.append(0.0, quarters), list(range(len(quarters) + 1))
        piece, time = self.unfolded.piece, self.unfolded.time
        starts = self.written.to_file(np.append(_opening(self.written), quarters))
        times, segments = time.passes(starts, piece.end)
        jumps, bar = time.starts, bar_lengths(piece, time.starts)
        landed = np.maximum(np.searchsorted(starts, time.source_starts + EPSILON) - 1, 0)
        left = np.append(-1, segments)[np.searchsorted(times, jumps)]
        around = [jumps - bar + EPSILON, jumps + bar - EPSILON]
        is_alone = np.equal(*np.searchsorted(np.append(times, piece.end), around))
        is_new = is_alone & (
            (landed != left) | (self.heard.is_melody & np.isin(jumps, returns(time)))
        )
        times, first = np.unique(np.append(times, jumps[is_new]), return_index=True)
        if self.heard.is_melody:
            line = self.heard.piece
            notes = line.note_at(self.heard.time.from_source(times))
            times = np.append(line.onset, line.end)[notes]
        return np.append(0.0, times[1:]), np.append(segments, landed[is_new])[first].tolist()

    def form(self, heard: Segmentation, folded: Segmentation) -> list[str]:
        """The labels of the written segments, in the order of playing.

        A segment follows itself only where the method heard a new one, so that a repeated figure
        at its start doesn't count.
        """
        times, segments = self.as_played(folded.quarters)
        bar = bar_lengths(self.heard.piece, times)
        is_heard = np.not_equal(*np.searchsorted(heard.quarters, [times - bar, times + bar]))
        is_new = is_heard | (np.diff(segments, prepend=-1) != 0)
        return [(folded.labels or ())[segment] for segment in np.compress(is_new, segments)]


def _opening(view: View) -> float:
    return 0.0 if view.is_melody else first_downbeat(view.piece)


def bar_lengths(piece: Piece, quarters: Floats) -> Floats:
    bars = meter_lengths(piece, quarters)[0]
    return np.where(bars > 0, bars, _FREE_BAR)


def _elected(unfolded: View, played: Floats, has_upbeats: bool) -> list[int]:
    """The boundaries that stand for a written place, whose passes vote on it.

    Near a jump a pass counts less, since the music around it isn't the written one. An upbeat
    that leads into a jump has no vote, and a tie goes to the first pass.
    """
    piece, time = unfolded.piece, unfolded.time
    written = time.to_source(played)
    first = np.unique(written.round(6), return_index=True)[1]
    passes, place = time.passes(written[first], piece.end)
    later = np.append(played, np.inf)
    is_for = later[np.searchsorted(played, passes - EPSILON)] < passes + EPSILON
    jumps, stretch = np.array([-np.inf, *time.starts[1:], np.inf]), time.stretch_at(passes)
    bar, until = bar_lengths(piece, passes), jumps[stretch + 1] - passes
    weight = np.minimum(np.minimum(passes - jumps[stretch], until) / bar, _NEAR_JUMP)
    weight += _TIE_BREAK / (1 + stretch)
    leads_on = later[np.searchsorted(played, passes + EPSILON)] > passes + until + EPSILON
    weight[has_upbeats & is_for & leads_on & (until < bar - EPSILON)] = 0
    votes = np.bincount(place, np.where(is_for, weight, -weight), len(first))
    return list(first[votes > 0])


def _with_cut_off_places(
    unfolded: View, boundaries: Floats, confidence: Floats
) -> tuple[Floats, Floats]:
    """Add the places that only a jump reaches, where they can't join the phrase before them.

    A second ending completes the phrase that it is played after. If a boundary is written between
    the two, it must stand apart, and that is as sure as the boundary is.
    """
    time = unfolded.time
    landings = np.unique(time.source_starts)
    passes, place = time.passes(landings, unfolded.piece.end)
    run_into = landings[place[passes > time.starts[time.stretch_at(passes)] + EPSILON]]
    added: dict[float, float] = {}
    for leaves, lands in zip(time.source_ends()[:-1], time.source_starts[1:], strict=True):
        early, late = sorted((leaves - EPSILON, lands - EPSILON))
        between = confidence[(boundaries > early) & (boundaries < late)]
        if len(between):
            added[lands] = max(added.get(lands, 0.0), between.max())
    places = np.setdiff1d(list(added), run_into)
    return np.append(boundaries, places), np.append(confidence, [added[at] for at in places])


def _without_gaps(labels: tuple[str, ...], heard: tuple[str, ...]) -> tuple[str, ...]:
    """Letters that were dealt in order of playing stay so, although some lost their sections."""
    dealt = list(dict.fromkeys(label.rstrip("'") for label in heard))
    alphabet = ascii_lowercase if dealt[0].islower() else ascii_uppercase
    if dealt != list(alphabet[: len(dealt)]):
        return labels
    renamed: dict[str, str] = {}
    for old, new in zip(sorted({label[0] for label in labels}), alphabet, strict=False):
        variants = sorted({label for label in labels if label[0] == old})
        renamed |= {label: new + "'" * primes for primes, label in enumerate(variants)}
    return tuple(renamed[label] for label in labels)
