"""Errors that a user can act on. They are shown as one line, without a traceback."""

from typing import NamedTuple


class SymsegError(Exception):
    """A fault in the input or the settings, with a message that names the cause."""


class UnreadableError(SymsegError):
    """A piece can't be read whole. The message gives the cause; the caller adds the file."""


class Skipped(NamedTuple):
    """A piece or file without a result."""

    source: str
    reason: str
