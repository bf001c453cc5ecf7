"""The written rhythm behind a played one. Exact rhythms pass through unchanged.

Players miss the grid and release early. Left alone, each of those gaps would read as a rest,
the strongest sign of a phrase's end.
"""

import numpy as np

from symseg.piece import EPSILON, Floats

# Divisions of the quarter note, each with the cost of assuming it, as a negative log prior.
_GRIDS = {1: 0.0, 2: 0.5, 4: 1.5, 3: 3.0, 8: 5.0, 6: 5.0, 12: 9.0, 16: 9.0, 5: 11.0}
_DIVISIONS = np.array(list(_GRIDS))[:, None]
_GRID_COSTS = np.array(list(_GRIDS.values()))[:, None]
_REST_COST = 2.5
_SHORTEST_REST = 0.24  # that can be told from a player's release
_EARLY = 0.06  # a note this far ahead of a beat belongs to it
_LEAST_SPREAD = 0.004  # the rounding of a coarse MIDI resolution
_LEGATO = 0.7  # a note that fills this share of the time to the next shows the player's touch
_LEAST_PULSE = 0.35


def follows_beat(onset: Floats) -> bool:
    """False for music that was recorded without the click, whose bar lines mean nothing."""
    phases = 2j * np.pi * np.array([[2], [3], [4], [6], [8]]) * onset
    return bool(np.abs(np.exp(phases).mean(axis=1)).max() >= _LEAST_PULSE)


def snap_onsets(onset: Floats) -> Floats:
    """Give each beat the simplest grid that fits its notes and keeps them apart."""
    snapped = np.round(onset * _DIVISIONS) / _DIVISIONS
    errors = np.abs(snapped - onset)
    # The median over a sixteenth or triplet grid is robust to the few finer notes.
    spread = max(1.3 * float(np.median(errors[2:4].min(axis=0))), _LEAST_SPREAD)
    costs = (errors / spread) ** 2 / 2
    costs[:, 1:] += 1e9 * (np.diff(snapped) < EPSILON)
    _, first, beat = np.unique(np.floor(onset + _EARLY), return_index=True, return_inverse=True)
    grid = (np.add.reduceat(costs, first, axis=1) + _GRID_COSTS).argmin(axis=0)
    result = snapped[grid[beat], np.arange(len(onset))]
    # Two notes can still meet across the edge of a beat; those keep their own times.
    while (met := np.flatnonzero(np.diff(result) < EPSILON)).size:
        pairs = np.append(met, met + 1)
        if np.array_equal(result[pairs], onset[pairs]):
            break
        result[pairs] = onset[pairs]
    return np.asarray(result)


def written_durations(onset: Floats, held: Floats) -> Floats:
    """Each note lasts until the next, unless it is too short for this player's touch."""
    room = np.append(np.diff(onset), np.inf)
    touch, spread = _touch(onset, held, room)
    ends = (onset + held / touch) * _DIVISIONS
    on_grid = np.vstack([np.floor(ends) / _DIVISIONS, np.ceil(ends) / _DIVISIONS]) - onset
    candidates = np.vstack([np.minimum(room, 1e9), on_grid])
    priors = np.vstack([[0.0], _GRID_COSTS + _REST_COST, _GRID_COSTS + _REST_COST])
    shares = np.minimum(held, room) / np.maximum(candidates, EPSILON)
    misfit = shares - touch
    misfit[0] = np.minimum(misfit[0], 0)  # holding longer than usual never makes a rest
    costs = (misfit / np.hypot(spread, _LEAST_SPREAD / held)) ** 2 / 2 + priors
    is_exact = (touch, spread) == (1.0, _LEAST_SPREAD)
    costs[1:][room - on_grid < (EPSILON if is_exact else _SHORTEST_REST)] = np.inf
    costs[0, -1] = np.inf
    return np.asarray(candidates[costs.argmin(axis=0), np.arange(len(onset))])


def _touch(onset: Floats, held: Floats, room: Floats) -> tuple[float, float]:
    """The share of its written length for which a note is held, and how much that varies."""
    shares = np.minimum(held / room, 1)[:-1]
    if not shares.size or np.mean(shares > 1 - _LEAST_SPREAD) > 0.5:
        return 1.0, _LEAST_SPREAD
    usual = shares[shares > _LEGATO]
    if len(usual) < len(shares) / 2:
        sixteenths = 4 * (onset + held)
        if np.mean(np.abs(sixteenths - sixteenths.round()) < EPSILON) > 0.5:
            return 1.0, _LEAST_SPREAD  # written with many rests, rather than played staccato
        usual = shares
    middle = float(np.median(usual))
    return middle, max(1.5 * float(np.median(np.abs(usual - middle))), _LEAST_SPREAD)
