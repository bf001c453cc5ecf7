"""Beats that a user gives: the JSON Lines of `symseg beats`, or a time on each line."""

import json
import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np

from symseg.core.errors import SymsegError
from symseg.core.limits import MAX_FILE_BYTES, check_limit
from symseg.core.sources import StrPath
from symseg.core.text import decode, lines_of
from symseg.piece import Floats, Ints

_SAME_BEAT = 0.03  # seconds
_NUMBER = re.compile(r"(?:\d+[.:|])?(?P<beat>[1-9]\d*)(?:\.0+)?|(?P<word>d?b)R?(?:,.*)?")


class GivenBeats(NamedTuple):
    seconds: Floats
    downbeats: Ints  # indices; if there are none, they are left to the tracker


class BeatFile:
    def __init__(self, path: StrPath) -> None:
        self._path = path
        try:
            check_limit(Path(path).stat().st_size, MAX_FILE_BYTES, "bytes")
            text = decode(Path(path).read_bytes())
            lines = [(n, line.strip()) for n, line in enumerate(lines_of(text), 1) if line.strip()]
            is_json = text.lstrip().startswith("{")
            self._by_source = _from_json(lines) if is_json else {"": _from_text(lines)}
        except OSError as error:
            raise SymsegError(f"{path}: can't be read: {error.strerror}") from error
        except SymsegError as error:
            raise SymsegError(f"{path}: {error}") from None
        self._by_name: dict[str, list[GivenBeats]] = {}
        for source, beats in self._by_source.items():
            self._by_name.setdefault(_file_name(source), []).append(beats)

    @property
    def names_no_piece(self) -> bool:
        return "" in self._by_source

    def beats_of(self, source: str) -> GivenBeats:
        """A piece is found by its path or else, as after a move, by its file's name alone."""
        if source in self._by_source:
            found = [self._by_source[source]]
        elif self.names_no_piece or not source:
            found = list(self._by_source.values())
        else:
            found = self._by_name.get(_file_name(source), [])
        if len(found) != 1:
            amount = "the beats of several such pieces" if found else "no beats for this piece"
            raise SymsegError(f"{self._path} has {amount}")
        if len(found[0].seconds) < 2:
            raise SymsegError(f"{self._path} has fewer than two beats for this piece")
        return found[0]


def _file_name(source: str) -> str:
    return PurePosixPath(source.replace("\\", "/")).name


def _from_json(lines: list[tuple[int, str]]) -> dict[str, GivenBeats]:
    by_source: dict[str, GivenBeats] = {}
    for number, line in lines:
        try:
            record = json.loads(line)
            source = str(record.get("source", ""))
            beats, downbeats = (
                np.array(list(map(float, times)))
                for times in (record["beats"], record.get("downbeats", ()))
            )
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise SymsegError(f'line {number}: expected JSON with "beats" in seconds') from None
        if source in by_source or (by_source and (not source or "" in by_source)):
            raise SymsegError(f'line {number}: each line needs a "source" of its own')
        times = np.append(beats, downbeats)
        by_source[source] = _merged(times, np.arange(len(times)) >= len(beats))
    return by_source


def _from_text(lines: list[tuple[int, str]]) -> GivenBeats:
    """A beat's number may be 3, 12.3 with its bar, or b and db. Audacity gives a time twice."""
    times, is_downbeat = [], []
    rows = [(number, line) for number, line in lines if not line.startswith("#")]
    has_heading = bool(rows) and not re.search(r"\d", rows[0][1])
    for number, line in rows[has_heading:]:
        has_decimal_comma = re.match(r"\d+,\d+[;\s]", line)
        time, *others = re.split(
            r"[;\s]+" if has_decimal_comma else r"[,;\s]+", line.replace('"', "")
        )
        others = [cell for cell in others if cell]
        is_repeated = others[:1] == [time] and (len(others) > 1 or not time.isdecimal())
        label = [*others[is_repeated:], "b"][0]
        match = _NUMBER.fullmatch(label)
        try:
            times.append(float(time.replace(",", ".")))
        except ValueError:
            raise SymsegError(f"line {number}: '{time[:20]}' is not a time in seconds") from None
        if not match:
            raise SymsegError(f"line {number}: '{label[:20]}' is not a beat's number, from 1")
        is_downbeat.append(match["beat"] == "1" or match["word"] == "db")
    return _merged(np.array(times), np.array(is_downbeat, bool))


def _merged(times: Floats, is_downbeat: np.ndarray) -> GivenBeats:
    """In order, and once where a time is given as a beat and as a downbeat."""
    if not np.all(np.isfinite(times) & (times >= 0)):
        raise SymsegError("a beat's time is below 0, or not a number")
    order = np.argsort(times, kind="stable")
    is_new = np.diff(times[order], prepend=-np.inf) > _SAME_BEAT
    return GivenBeats(times[order][is_new], np.unique((is_new.cumsum() - 1)[is_downbeat[order]]))
