"""A printed table as HTML."""

from collections.abc import Iterator, Sequence

from symseg.core.markup import escaped
from symseg.workflow.report.table import Best, PrintedTable

_MOST_ROWS = 150


def to_html(table: PrintedTable) -> str:
    if not table.rows:
        return "<p>None.</p>"
    subtitle = f"<caption>{escaped(table.subtitle)}</caption>" * bool(table.subtitle)
    content = "".join([subtitle, *_head(table), *_bodies(table)])
    left_out = len(table.rows) - _MOST_ROWS
    more = f"<p>{left_out:,} more rows are in the file.</p>" * (left_out > 0)
    classes = "scroll long" if table.is_long else "scroll"
    return f'<div class="{classes}" tabindex="0"><table>{content}</table></div>{more}'


def _head(table: PrintedTable) -> Iterator[str]:
    yield "<thead>"
    if spans := list(table.spans()):
        yield "<tr>"
        for span, count in spans:
            yield f'<th colspan="{count}">{f"<span>{escaped(span)}</span>" if span else ""}</th>'
        yield "</tr>"
    yield _row([column.name for column in table.columns], table.is_number, "th")
    yield "</thead>"


def _bodies(table: PrintedTable) -> Iterator[str]:
    room, numbers = _MOST_ROWS, table.is_number
    for rows, heading in table.blocks:
        yield "<tbody>"
        if heading and room:
            yield f'<tr><th colspan="{len(numbers)}">{escaped(heading)}</th></tr>'
        yield from (_row(row, numbers, "td") for row in rows[:room])
        yield "</tbody>"
        room = max(room - len(rows), 0)


def _row(cells: Sequence[str], numbers: Sequence[bool], tag: str) -> str:
    parts = []
    for cell, is_number in zip(cells, numbers, strict=True):
        text = escaped(cell.replace("-", "\u2212") if is_number and tag == "td" else cell)
        text = f"<b>{text}</b>" if isinstance(cell, Best) else text
        parts.append(f"<{tag}{' class=n' * is_number}>{text}</{tag}>")
    return f"<tr>{''.join(parts)}</tr>"
