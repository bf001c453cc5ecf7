"""A printed table as LaTeX, which needs only the packages graphicx and longtable."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from textwrap import wrap

from symseg.core.markup import printable
from symseg.workflow.report.captions import Caption
from symseg.workflow.report.table import Best, PrintedTable

_HEADING_LETTERS, _CELL_LETTERS = 14, 34  # longer text is broken into lines
_RULE, _LINE = r"\hline\noalign{\smallskip}", r"\hrulefill"
_COMMANDS = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    # At the start of a row, the line break before it would take these as its own.
    **{sign: "{" + sign + "}" for sign in "[*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    "\u2013": r"\textendash{}",
    "\u2019": "'",
    "Δ": r"$\Delta$",
    "♭": r"$\flat$",
    "♯": r"$\sharp$",
    **{letter: f"\\{name}{{}}" for letter, name in zip("øØłŁ", "oOlL", strict=True)},
    **{"ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}"},
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308", "`'^~=u.\"", strict=True))
_ACCENTS |= dict(zip("\u030a\u030b\u030c\u0327", "rHvc", strict=True))


def latex_text(text: str) -> str:
    letters = map(_letter, unicodedata.normalize("NFC", printable(text)))
    return re.sub(r"([-',])(?=\1)", r"\1{}", "".join(letters))  # pairs would merge into one sign


def _letter(letter: str) -> str:
    if letter in _COMMANDS or letter.isascii():
        return _COMMANDS.get(letter, letter)
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    # pdfLaTeX would stop at it, so there it is given by its number.
    return rf"\ifdefined\Umathchar {letter}\else[U+{ord(letter):04X}]\fi{{}}"


def to_latex(tables: Sequence[PrintedTable], caption: Caption, label: str) -> str:
    """Without the paper's number for the table, since LaTeX gives its own."""
    lines = [r"% Needs \usepackage{graphicx,longtable}."]
    for table in tables:
        title = caption.title.removeprefix(caption.number)
        title += f": {table.subtitle.lower()}" * bool(table.subtitle)
        parts = enumerate(map(latex_text, caption.paragraphs[0].split("``")))
        text = "".join(rf"\texttt{{{part}}}" if index % 2 else part for index, part in parts)
        name = re.sub(r"[^\w.]+", "-", f"{label} {table.subtitle.lower()}".strip(), flags=re.ASCII)
        whole = f"{latex_text(title)}. {text} {latex_text(table.note)}".strip()
        head = rf"\caption[{{{latex_text(title)}}}]{{{whole}}}\label{{tab:{name}}}"
        lines += (_long if table.is_long else _floating)(table, head)
    return "\n".join([*lines, ""])


def _floating(table: PrintedTable, caption: str) -> Iterator[str]:
    yield from (
        r"\begin{table}[htbp]",
        r"\centering\setlength{\tabcolsep}{4pt}",
        caption,
        r"\smallskip",
    )
    if table.rows:
        yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        yield rf"\begin{{tabular}}{{{_sides(table)}}}"
        yield from (*_head(table), *_body(table), r"\end{tabular}}")
    else:
        yield "None."
    yield r"\end{table}"


def _long(table: PrintedTable, caption: str) -> Iterator[str]:
    """It goes on over pages, and so can't be scaled to their width."""
    yield r"{\scriptsize\setlength{\tabcolsep}{2.5pt}\setlength{\LTcapwidth}{\linewidth}"
    yield rf"\begin{{longtable}}{{{_sides(table)}}}"
    yield from (caption + r"\\", *_head(table), r"\endfirsthead", *_head(table), r"\endhead")
    yield from (*_body(table), r"\end{longtable}}")


def _sides(table: PrintedTable) -> str:
    return "".join("r" if is_number else "l" for is_number in table.is_number)


def _head(table: PrintedTable) -> Iterator[str]:
    yield _RULE
    if spans := list(table.spans()):
        yield _row(rf"\multicolumn{{{count}}}{{c}}{{{latex_text(s)}}}" for s, count in spans)
        # \cline would join neighbouring spans.
        yield r"\noalign{\vskip-2ex}" + _row(
            rf"\multicolumn{{{count}}}{{c}}{{{_LINE * bool(span)}}}" for span, count in spans
        )
    names = (
        wrap(column.name, _HEADING_LETTERS, break_long_words=False) for column in table.columns
    )
    yield _row(map(_lines, names, repeat("b"), _sides(table)))
    yield _RULE


def _body(table: PrintedTable) -> Iterator[str]:
    numbers = table.is_number
    for block in table.blocks:
        if block.heading:
            heading = rf"\emph{{{latex_text(block.heading)}}}"
            yield _row([rf"\multicolumn{{{len(numbers)}}}{{l}}{{{heading}}}"])
        yield from (_row(map(_cell, row, numbers)) for row in block.rows)
        yield _RULE


def _cell(cell: str, is_number: bool) -> str:
    if not is_number:
        return _lines(wrap(cell, _CELL_LETTERS), "t", "l")
    text = cell.replace("-", "$-$").replace("\u2013", "--")
    return rf"\textbf{{{text}}}" if isinstance(cell, Best) else text


def _lines(lines: Sequence[str], anchor: str, side: str) -> str:
    text = r"\\".join(map(latex_text, lines))
    stacked = rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"
    return stacked if len(lines) > 1 else text


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
