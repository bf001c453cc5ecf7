"""One page with every table, since Snakemake's report offers a CSV file only as a download.

The report shows figures itself. They stay out of this page, which it opens as a data URL:
Chromium shows nothing for one over 2 MB.
"""

import csv
from collections.abc import Iterable
from html import escape
from itertools import islice
from pathlib import Path

from docutils.core import publish_parts

_MOST_ROWS = 150
_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>symseg tables</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; margin: 1.5rem; color: #222; background: white }
h2 { font-size: 1.1rem; margin: 2.2rem 0 0 } p { max-width: 60rem }
.scroll { overflow: auto; max-height: 36rem } table { border-collapse: collapse; font-size: 13px }
th, td { padding: .2rem .6rem; text-align: left; white-space: nowrap }
td { border-bottom: 1px solid #ddd }
th { position: sticky; top: 0; background: #eee }
</style>
<h1>symseg tables</h1>
"""


def overview(results: Iterable[tuple[str, str | None]]) -> str:
    """`results` pairs each path with its caption; one without a caption is left out."""
    parts = [_HEAD]
    for path, caption in results:
        if caption is not None and not path.endswith((".png", ".pdf")):
            text = publish_parts(caption, writer="html5")["body"]
            parts.append(f"<h2>{escape(path)}</h2>{text}{_content(Path(path))}\n")
    return "".join(parts)


def _content(path: Path) -> str:
    if path.suffix != ".csv":
        return f'<pre class="scroll">{escape(path.read_text("utf-8"))}</pre>'
    with path.open(newline="", encoding="utf-8") as file:
        reader = csv.reader(file)
        rows = [
            _row(next(reader, []), "th"),
            *(_row(row, "td") for row in islice(reader, _MOST_ROWS)),
        ]
        left_out = sum(1 for _ in reader)
    note = f"<p>{left_out} more rows are in the file.</p>" if left_out else ""
    return f'<div class="scroll"><table>{"".join(rows)}</table></div>{note}'


def _row(cells: Iterable[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"
