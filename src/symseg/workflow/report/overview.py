"""One page with every table and figure of a run, and beside it the tables as LaTeX."""

import base64
import io
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from PIL import Image

from symseg.core.markup import escaped
from symseg.core.tables import read_rows
from symseg.workflow.report.assets import asset
from symseg.workflow.report.captions import Exhibit
from symseg.workflow.report.html_table import to_html
from symseg.workflow.report.latex import to_latex
from symseg.workflow.report.layouts import LAYOUTS, printed_tables
from symseg.workflow.report.plain_layout import whole_table

_OPENING = "leaderboard_compact.csv"
_PIXELS_PER_INCH = 115  # on the page, so that the figures' type is as large as the tables'
_COLOURS = 64
_PAGE = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>Results of symseg</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>{style}</style></head>
<body><h1>Results of symseg</h1>
{body}
<script>{script}</script>
</body></html>
"""


class Overview:
    def __init__(self, page: Path, latex_folder: Path) -> None:
        self._page, self._latex_folder = page, latex_folder

    def write(self, run_facts: str, exhibits: Sequence[Exhibit]) -> None:
        self._latex_folder.mkdir(parents=True, exist_ok=True)
        opening = [exhibit for exhibit in exhibits if exhibit.path.name == _OPENING]
        chapters = defaultdict(list)
        for exhibit in exhibits:
            if exhibit not in opening:
                chapters[exhibit.chapter].append(exhibit)
        for members in chapters.values():
            members.sort(key=_rank)
        body = ["<h2>What was run</h2>", run_facts]
        body += (f"<h2>{escaped(e.caption.title)}</h2>{self._exhibit(e)}" for e in opening)
        body += ["<h2>Contents</h2><nav>", *map(self._contents, chapters.items()), "</nav>"]
        for chapter, members in chapters.items():
            body.append(f"<h2>{escaped(chapter)}</h2>")
            body += map(self._fold, members)
        style, script = map(asset, ("overview.css", "overview.js"))
        page = _PAGE.format(style=style, script=script, body="\n".join(body))
        self._page.write_text(page, encoding="utf-8")

    def _contents(self, chapter: tuple[str, list[Exhibit]]) -> str:
        links = (
            f'<li><a href="#{self._address(path)}">{escaped(caption.title)}</a></li>'
            for path, _, caption in chapter[1]
        )
        return f"<div><h3>{escaped(chapter[0])}</h3><ul>{''.join(links)}</ul></div>"

    def _fold(self, exhibit: Exhibit) -> str:
        """The paper's tables and figures are open, and of the thesis's only the tables."""
        summary = f"<summary><h3>{escaped(exhibit.caption.title)}</h3></summary>"
        number, is_of_a_corpus = exhibit.caption.number, exhibit.path.parent != self._page.parent
        state = " open" * (number.startswith("Table") if is_of_a_corpus else bool(number))
        return f"<details{state}>{summary}{self._exhibit(exhibit)}</details>"

    def _exhibit(self, exhibit: Exhibit) -> str:
        path, links = exhibit.path, {exhibit.path.name: exhibit.path}
        if path.suffix == ".png":
            content, note = _picture(exhibit)
            links["PDF"] = path.with_suffix(".pdf")
        elif path.suffix == ".csv":
            name = self._address(path.with_suffix("")).replace("/", "-")
            links["LaTeX"] = self._latex_folder / f"{name}.tex"
            content, note = _table(exhibit, links["LaTeX"])
        else:
            lines = "\n".join(map(escaped, path.read_text("utf-8").splitlines()))
            content, note = f'<pre class="scroll" tabindex="0">{lines}</pre>', ""
        downloads = (f'<a href="{self._address(at)}">{escaped(n)}</a>' for n, at in links.items())
        return (
            f'<section id="{self._address(path)}"><div class="content">{content}</div>'
            f'<div class="caption">{"".join(_paragraphs(exhibit))}'
            f'<p class="note">{escaped(note)}</p><p>{" · ".join(downloads)}</p></div></section>'
        )

    def _address(self, path: Path) -> str:
        return quote(Path(os.path.relpath(path, self._page.parent)).as_posix())


def _rank(exhibit: Exhibit) -> tuple[bool, bool, str]:
    """Numbered tables, numbered figures, and then the rest in their own order."""
    number = exhibit.caption.number
    return not number, number.startswith("Figure"), number


def _paragraphs(exhibit: Exhibit) -> Iterator[str]:
    for paragraph in exhibit.caption.paragraphs:
        parts = enumerate(map(escaped, paragraph.split("``")))
        yield f"<p>{''.join(f'<code>{part}</code>' if n % 2 else part for n, part in parts)}</p>"


def _table(exhibit: Exhibit, latex: Path) -> tuple[str, str]:
    """Writes the LaTeX, and returns the HTML and the note."""
    records = list(read_rows(exhibit.path))
    tables = printed_tables(exhibit.path, records)
    latex.write_text(to_latex(tables, exhibit.caption, latex.stem), encoding="utf-8")
    content = "".join(map(to_html, tables))
    if exhibit.path.stem in LAYOUTS:
        summary = "<summary>All rows and columns of the file</summary>"
        content += f"<details>{summary}{to_html(whole_table(records))}</details>"
    return content, tables[0].note


def _picture(exhibit: Exhibit) -> tuple[str, str]:
    """The HTML and the note that `save_figure` left. Fewer colours keep the page small."""
    with Image.open(exhibit.path) as image:
        width, height = (round(n / image.info["dpi"][0] * _PIXELS_PER_INCH) for n in image.size)
        note, png = image.info.get("Description", ""), io.BytesIO()
        image.convert("RGB").quantize(_COLOURS, Image.Quantize.MAXCOVERAGE).save(png, "PNG")
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    title = escaped(exhibit.caption.title)
    return f'<img src="{source}" width="{width}" height="{height}" alt="{title}">', note
