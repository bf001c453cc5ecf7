"""Turn keywords that are spelt like the commands' options into what the library takes."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from symseg.results.table import COPY_FORMATS

Item = TypeVar("Item")
Names = str | Sequence[str]


def listed(value: str | Item | Sequence[str | Item]) -> list[str | Item]:
    """One item, several, or names with commas as on the command line."""
    if isinstance(value, str):
        return [*value.split(",")]
    return list(value) if isinstance(value, Sequence) else [value]


def formats_to_write(names: Sequence[str], split: bool) -> list[str]:
    """Each name once. Segments are written as MIDI, unless another music format is named."""
    needs_midi = split and set(names).isdisjoint(COPY_FORMATS)
    return list(dict.fromkeys([*names, "midi"] if needs_midi else names))


def with_penalty(settings: Mapping[str, Any] | None, penalty: float | None) -> dict[str, Any]:
    return {**(settings or {}), **({} if penalty is None else {"penalty": penalty})}
