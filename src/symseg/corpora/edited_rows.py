"""Our own tables give each position in six columns, of which a person corrects one."""

import numpy as np

from symseg.formats.labels.cells import NUMERIC, Position, Positions
from symseg.piece import Piece
from symseg.prepare.bars import nearest_lines
from symseg.prepare.boundaries import locate
from symseg.prepare.view import View
from symseg.segmentation import Segmentation

OVERRUN = 4  # quarter notes past the end, where a closing mark may lie
_BY_BAR = {"bar", "measure", "beat"}
_NEAR_LINE = 0.01  # quarter notes, by which a rounded time may miss its bar line


def quarter_at(piece: Piece, seconds: float) -> float:
    knots = np.unique([0.0, *(tempo.quarter for tempo in piece.tempos), piece.end + OVERRUN + 1])
    return float(np.interp(seconds, piece.seconds_at(knots), knots))


def snapped(view: View, quarter: float) -> float:
    """A time in the file that stands for a melody's nearest note, or for a bar line close by."""
    if view.is_melody and quarter < view.file.end:
        return float(view.struck[np.abs(view.struck - quarter).argmin()])
    if view.is_melody:
        return quarter
    lines = view.to_file(view.piece.bar_starts) if len(view.piece.bar_starts) else view.file.onset
    line = float(lines[nearest_lines(lines, np.array([quarter]))[0]])
    return line if abs(line - quarter) < _NEAR_LINE else quarter


def with_edits_alone(view: View, positions: Positions) -> Positions:
    """Where all the other columns of a row agree, the one that differs is the correction."""
    edits = [_edited_columns(view, position) for position in positions]
    # If no row fits, the table may have been made with another melody or other beats.
    if (view.played or view.choice) and set() not in edits[1:]:
        return positions
    # Another melody may agree with this one for a while, but its notes are counted differently.
    if {"note"} in edits and any(row.melody not in ("", view.choice) for row in positions):
        return positions
    return [
        _keeping(position, columns) if columns else position
        for position, columns in zip(positions, edits, strict=True)
    ]


def _edited_columns(view: View, row: Position) -> set[str] | None:
    if any(getattr(row, column) is None for column in NUMERIC):
        return None
    for quarter in (row.quarter or 0.0, quarter_at(view.file, row.seconds or 0.0)):
        own = view.from_file(np.array([snapped(view, quarter)]))
        (found,) = locate(view, Segmentation(own))
        differing = {
            name for name in NUMERIC if not _fits(getattr(row, name), getattr(found, name))
        }
        if len(differing) <= 1 or differing <= _BY_BAR:
            return differing
    return None


def _fits(given: float, exact: float) -> bool:
    """A spreadsheet may save fewer decimals."""
    return any(
        abs(given - exact) < 2e-4 + 0.5 / 10**n and round(given, n) == given for n in (1, 2, 3, 6)
    )


def _keeping(row: Position, columns: set[str]) -> Position:
    if columns <= _BY_BAR:
        columns = columns | {"beat"} if columns - {"beat"} else {"bar", "beat"}
    return row._replace(**dict.fromkeys(set(NUMERIC) - columns))  # type: ignore[arg-type]
