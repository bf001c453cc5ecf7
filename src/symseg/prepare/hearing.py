"""Methods hear a score as it is played, and their answers go back to where it is written."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import pairwise
from math import inf
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

import numpy as np

from symseg.piece import DECIMALS, EPSILON, Floats, Piece
from symseg.prepare.bars import first_downbeat, meter_lengths
from symseg.prepare.playing import Playing
from symseg.prepare.view import View
from symseg.segmentation import Segmentation

_FREE_BAR = 4.0  # quarter notes that stand for a bar in free meter
_NEAR_JUMP = 1.5  # bars
_TIE_BREAK = 1e-3

_Place = tuple[float, float]  # a boundary's time in the file, and its confidence


class Hearing(NamedTuple):
    """One task's view of a piece, as written and as played."""

    written: View
    heard: View
    unfolded: View | None = None  # the whole piece as played; None if that is as written

    def fold(self, found: Segmentation) -> Segmentation:
        """From the heard view's time to the written view's."""
        if self.unfolded is None:
            return found
        playing, piece = Playing(self.unfolded.time, self.unfolded.piece.end), self.unfolded.piece
        # The start is a sure boundary, and an order of parts may put it amid the written music.
        inner = found.quarters.tolist()
        heard = np.array([min([_opening(self.heard), *inner]), *inner])
        trust = [1.0] * len(heard)
        if found.confidence is not None:
            trust[1:] = found.confidence.tolist()
        played = self.heard.time.to_source(heard) if self.heard.is_melody else heard
        kept = _elected(playing, piece, played.tolist(), self.heard.is_melody)
        places = self.heard.to_file(heard[kept]).tolist()
        chosen = [(place, trust[index]) for place, index in zip(places, kept, strict=True)]
        if self.heard.is_melody:
            chosen += _cut_off_places(playing, sorted(chosen))
        quarters, confidence = self._inner_boundaries(chosen)
        if found.labels or found.names:
            starts = self.written.to_file(np.append(_opening(self.written), quarters))
            segments = found.quarters.searchsorted(self.heard.from_file(starts) + EPSILON)
        else:
            segments = np.zeros(len(quarters) + 1, np.int64)
        folded = found.moved(quarters, None if found.confidence is None else confidence, segments)
        if not folded.labels and not found.finer:
            return folded
        labels = folded.labels and _without_gaps(folded.labels, found.labels or ())
        return replace(folded, labels=labels, finer=found.finer and self.fold(found.finer))

    def _inner_boundaries(self, chosen: list[_Place]) -> tuple[Floats, Floats]:
        """In the written view's time, with their confidence. Of two at a time, the first stays."""
        times = self.written.from_file(np.array([place for place, _ in chosen])).round(DECIMALS)
        opening, end = _opening(self.written) + EPSILON, self.written.piece.end - EPSILON
        trust: dict[float, float] = {}
        for time, (_, sure) in zip(times.tolist(), chosen, strict=True):
            if opening < time < end:
                trust.setdefault(time, sure)
        quarters = sorted(trust)
        return np.array(quarters), np.array([trust[time] for time in quarters])

    def as_played(self, quarters: Floats) -> tuple[Floats, list[int]]:
        """For written boundaries, the start of every segment in the heard view, and its index.

        A jump starts a segment if it goes back, or into another one, and no boundary is at hand.
        """
        if self.unfolded is None:
            return np.append(0.0, quarters), list(range(len(quarters) + 1))
        piece, time = self.unfolded.piece, self.unfolded.time
        starts = self.written.to_file(np.append(_opening(self.written), quarters))
        playing = Playing(time, piece.end)
        passes = playing.passes(starts.tolist())
        times, segments = np.array([at for at, _ in passes]), np.array([n for _, n in passes], int)
        jumps, bar = time.starts, bar_lengths(piece, time.starts)
        landed = np.maximum(np.searchsorted(starts, time.source_starts + EPSILON) - 1, 0)
        left = np.append(-1, segments)[np.searchsorted(times, jumps)]
        around = [jumps - bar + EPSILON, jumps + bar - EPSILON]
        is_alone = np.equal(*np.searchsorted(np.append(times, piece.end), around))
        is_back = self.heard.is_melody and np.isin(jumps, playing.returns())
        is_new = is_alone & ((landed != left) | is_back)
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
        is_heard = np.not_equal(*heard.quarters.searchsorted([times - bar, times + bar]))
        steps = zip(pairwise([-1, *segments]), is_heard.tolist(), strict=True)
        return [(folded.labels or ())[new] for (old, new), anew in steps if anew or new != old]


def _opening(view: View) -> float:
    return 0.0 if view.is_melody else first_downbeat(view.piece)


def bar_lengths(piece: Piece, quarters: Floats) -> Floats:
    bars = meter_lengths(piece, quarters)[0]
    return np.where(bars > 0, bars, _FREE_BAR)


def _elected(playing: Playing, piece: Piece, played: list[float], has_upbeats: bool) -> list[int]:
    """The boundaries that stand for a written place, whose passes vote on it.

    Near a jump a pass counts less, since the music around it isn't the written one. An upbeat
    that leads into a jump has no vote, and a tie goes to the first pass.
    """
    firsts: dict[float, tuple[float, int]] = {}
    for index, time in enumerate(played):
        stretch = playing.stretch_at(time)
        place = stretch.written_start + (time - stretch.start)
        firsts.setdefault(round(place / EPSILON), (place, index))
    places, boundaries = zip(*sorted(firsts.values()), strict=True)
    votes, later, last = [0.0] * len(places), [*played, inf], len(playing.stretches)
    for number, stretch in enumerate(playing.stretches, 1):
        start, end, written_start, _ = stretch
        landing, jump = start if number > 1 else -inf, end if number < last else inf
        for index in stretch.reached(places):
            time = start + (places[index] - written_start)
            bar = piece.meter_at(time).bar_length or _FREE_BAR
            weight = min((time - landing) / bar, (jump - time) / bar, _NEAR_JUMP)
            weight += _TIE_BREAK / number
            if later[bisect_left(later, time - EPSILON)] >= time + EPSILON:
                votes[index] -= weight
            elif not (
                has_upbeats
                and jump - time < bar - EPSILON
                and later[bisect_left(later, time + EPSILON)] > jump + EPSILON
            ):
                votes[index] += weight
    return [boundary for boundary, vote in zip(boundaries, votes, strict=True) if vote > 0]


def _cut_off_places(playing: Playing, boundaries: list[_Place]) -> list[_Place]:
    """The places that only a jump reaches, where they can't join the phrase before them.

    A second ending completes the phrase that it is played after. If a boundary is written between
    the two, it must stand apart, and that is as sure as the boundary is.
    """
    landings = sorted({stretch.written_start for stretch in playing.stretches})
    run_into = {
        landings[index]
        for stretch in playing.stretches
        for index in stretch.reached(landings)
        if landings[index] > stretch.written_start + EPSILON
    }
    times = [time for time, _ in boundaries]
    added: dict[float, float] = {}
    for old, new in pairwise(playing.stretches):
        if (lands := new.written_start) not in run_into:
            early, late = sorted((old.written_end - EPSILON, lands - EPSILON))
            if between := boundaries[bisect_right(times, early) : bisect_left(times, late)]:
                added[lands] = max(added.get(lands, 0.0), *[sure for _, sure in between])
    return sorted(added.items())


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
