"""The settings of MidiTok's `TokenizerConfig` that shape Structured tokens.

They are checked here, since MidiTok takes any name without a word and seconds to import.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from numbers import Integral
from typing import Any

from symseg.core.errors import SymsegError

_MAX_BEATS = _MAX_STEPS_PER_BEAT = 96  # so that every id fits 16 bits


def _whole(value: Any, lowest: int, highest: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError
    if not lowest <= int(value) <= highest:
        raise ValueError
    return int(value)


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise TypeError
    return value


def _always_on(value: Any) -> bool:
    if not _switch(value):
        raise ValueError
    return True


def _pitch_range(value: Any) -> tuple[int, int]:
    lowest, highest = value
    return _whole(lowest, 0, 126), _whole(highest, lowest + 1, 127)


def _programs(value: Iterable[Any]) -> list[int]:
    return sorted({_whole(program, -1, 127) for program in value})


def _beat_res(value: Any) -> dict[tuple[int, int], int]:
    """From MidiTok's own mapping, or from rows, since a config file has no pairs for keys."""
    rows = [(*beats, n) for beats, n in value.items()] if isinstance(value, Mapping) else value
    steps = {
        (_whole(start, 0, _MAX_BEATS), _whole(end, start + 1, _MAX_BEATS)): _whole(
            count, 1, _MAX_STEPS_PER_BEAT
        )
        for start, end, count in sorted(map(tuple, rows))
    }
    if not steps or any(before[1] != after[0] for before, after in pairwise([(0, 0), *steps])):
        raise ValueError
    return steps


_SWITCH = _switch, "true or false"
_ONE_STREAM = _always_on, "true, since the method reads all tracks as one stream"
_RANGE = _pitch_range, "[lowest, highest], two rising pitches from 0 to 127"
_PROGRAMS = _programs, "a list of programs from 0 to 127, with -1 for drums"
_BEAT_RES = (
    _beat_res,
    "rows of [first beat, last beat, steps a beat] that join up from beat 0, such as "
    f"[[0, 4, 8], [4, 12, 4]], with at most {_MAX_BEATS} beats and {_MAX_STEPS_PER_BEAT} steps",
)
# For each setting: how to read it, what it must be, and the value that our array code covers.
SETTINGS: dict[str, tuple[Callable[[Any], Any], str, Any]] = {
    "pitch_range": (*_RANGE, (21, 109)),
    "drums_pitch_range": (*_RANGE, (27, 88)),
    "beat_res": (*_BEAT_RES, {(0, 4): 8, (4, 12): 4}),
    "num_velocities": (lambda value: _whole(value, 1, 127), "a whole number from 1 to 127", 32),
    "use_velocities": (*_SWITCH, True),
    "use_pitchdrum_tokens": (*_SWITCH, True),
    "remove_duplicated_notes": (*_SWITCH, False),
    "programs": (*_PROGRAMS, list(range(-1, 128))),
    "use_note_duration_programs": (*_PROGRAMS, list(range(-1, 128))),
    "use_programs": (*_ONE_STREAM, True),
    "one_token_stream_for_programs": (*_ONE_STREAM, True),
}


def changed_settings(settings: Any, where: str = "tokenizer") -> dict[str, Any]:
    """Those that differ from the thesis's, as `TokenizerConfig` takes them. An error names a bad
    one after `where`."""
    if not isinstance(settings, Mapping):
        raise SymsegError(f"{where}: expected settings by name, such as {{'num_velocities': 8}}")
    changed = {}
    for name, given in settings.items():
        if name not in SETTINGS:
            raise SymsegError(
                f"{where}.{name}: no setting of MidiTok's Structured tokens; "
                f"choose from {', '.join(SETTINGS)}"
            )
        read, wanted, usual = SETTINGS[name]
        try:
            value = read(given)
        except (TypeError, ValueError):
            raise SymsegError(f"{where}.{name}: must be {wanted}, not {given!r}") from None
        if value != usual:
            changed[name] = value
    return changed
