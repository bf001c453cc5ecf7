"""From a CSV file to the printed table, and on to LaTeX."""

import shutil
import subprocess

import pytest
from folk_songs import kern_song
from hypothesis import given, settings
from hypothesis import strategies as st
from projects import ROOT
from tunes import read

from symseg.core.tables import cell_text, csv_cell, read_rows, write_table
from symseg.corpora.entry import Entry
from symseg.phrases.references import reference_notes
from symseg.studies.paper import published
from symseg.studies.paper.predictions import PredictedStarts
from symseg.studies.paper.score_tables import ScoreTables
from symseg.studies.sections.leaderboard import THESIS_TABLE
from symseg.workflow.report.captions import Caption
from symseg.workflow.report.html_table import to_html
from symseg.workflow.report.latex import latex_text, to_latex
from symseg.workflow.report.layouts import printed_tables
from symseg.workflow.report.table import Best

ODD_NAMES = [
    r"\stop{ 50% & $x_1^2$ #3 ~",
    "[1] *a* <b>|</b> --",
    '=HYPERLINK("x")',
    "Dvořák ß 歌 ♭",
]


@pytest.fixture
def printed(tmp_path):
    def tables(name, rows, **options):
        write_table(path := tmp_path / f"{name}.csv", rows, **options)
        return printed_tables(path, list(read_rows(path)))

    return tables


@pytest.fixture(scope="module")
def paper():
    """Every variant is always right."""
    readings = (read("s.krn", kern_song(number)) for number in range(6))
    songs = [Entry(str(n), r.piece, r.reference, "test") for n, r in enumerate(readings)]
    right = PredictedStarts({}, {song.id: reference_notes(song) for song in songs})
    variants = [
        row[-1] for table in (published.TABLE_2, published.TABLE_4) for row in table.values()
    ]
    variants += [*(variant for _, variant in published.TABLE_5.values()), "random"]
    return ScoreTables("Essen", songs, dict.fromkeys(variants, right))


def test_table_4_has_the_papers_columns_twice_and_the_rest_in_its_note(printed, paper):
    (table,) = printed("table4", paper.table4())
    scores = ["Precision", "Recall", "F-Score", "R-Value"]
    assert [column.name for column in table.columns] == ["Model", *scores, *scores]
    assert list(table.spans()) == [("", 1), ("This run", 4), ("Published (quoted)", 4)]
    assert table.rows[0] == ["Single-Temp", *["100.00"] * 4, "75.62", "74.32", "73.14", "78.66"]
    assert table.note == "Corpus: Essen. Split: test. Convention: paper. Songs: 6."


def test_table_2_passes_no_quoted_figure_off_as_measured(printed, paper):
    (table,) = printed("table2", paper.table2())
    assert [block.heading for block in table.blocks] == ["Rule-based", "Unsupervised", "Supervised"]
    rows = {name: scores for name, *scores in table.rows}
    assert rows["Ripper"] == ["", "", "", "", "78", "63", "69", "73"]
    assert rows["Ensemble-Multi-Temp"] == [*["100.00"] * 4, "77", "81", "77", "82"]
    assert "Ours" not in rows and table.note.startswith("Corpus: Essen. Split: test.")


def test_table_6_has_a_column_for_each_model(printed, paper):
    (table,) = printed("table6", paper.table6())
    assert [column.name for column in table.columns[1:]] == [*published.TABLE_6] * 2
    assert table.rows[0] == ["4/4", *["100.00"] * 3, "49.88", "79.73", "81.70"]


def test_table_7_1_sets_tolerances_side_by_side_and_quotes_the_thesis_once(printed):
    rows = [
        {"method": "pelt", "source": "measured", "penalty": 45.0, "group": group, "files": files}
        | {"tolerance": tolerance, "precision": 1.0, "recall": 2.0, "f": f}
        for group, files in (("all", 9), ("tubb", 7))
        for tolerance, f in (("exact", 3.0), ("one_bar", 4.0))
    ]
    (table,) = printed("table7_1", rows + THESIS_TABLE)
    assert [span for span, _ in table.spans()][1:3] == ["Exact bar", "Within one bar"]
    assert [block.heading for block in table.blocks] == ["all, 9 files", "tubb, 7 files"]
    measured = ["PELT", "45", "1.00", "2.00", "3.00", "1.00", "2.00", "4.00"]
    assert table.rows == [[*measured, "39.63", "42.33", "40.95"], [*measured, "", "", ""]]


def test_the_leaderboard_has_a_table_for_each_task_and_never_bolds_a_quoted_figure(printed):
    place = {"group": "", "level": "", "convention": "strict", "music": "M", "split": "test"}
    rows = [
        {"task": task, **place, "pieces": 3, "a": a, "b, trained on c": b, "d": d, "published": top}
        for task, a, b, d, top in (
            ("phrases", 9.5, 10.0, 9.7, 99.0),
            ("sections", 5.0, *[None] * 3),
        )
    ]
    phrases, sections = printed("leaderboard_compact", rows, decimals=1)
    assert phrases.columns[1:4] == [("d", "As shipped"), ("a", "As shipped"), ("b", "Trained on c")]
    assert [cell for cell in phrases.rows[0] if isinstance(cell, Best)] == ["10.0"]
    assert sections.rows == [["M", "5.0", "strict", "test", "3"]]


def test_any_other_table_gets_words_intervals_and_a_note(printed):
    rows = [
        {"with_labels": n, "f_exact": 2.0, "f_exact_low": 1.0, "f_exact_high": 3.0, "gap": None}
        | {"corpus": "demo", "split": split}
        for n, split in enumerate(["test", "all"])
    ]
    (table,) = printed("new_study", rows)
    names = [column.name for column in table.columns]
    assert names == ["With labels", "F", "95% interval of F", "Split"]
    assert (table.rows[1], table.note) == (("1", "2.00", "1.00\u20133.00", "all"), "Corpus: demo.")


def test_a_long_listing_is_cut_on_the_page_but_whole_in_latex(printed):
    (table,) = printed("files", ({"file": f"tune{n}", "notes": n} for n in range(400)))
    assert "250 more rows" in to_html(table) and "tune150" not in to_html(table)
    assert "tune399" in to_latex([table], Caption("Files", "All."), "files")


@settings(derandomize=True, deadline=None)
@given(st.text(st.sampled_from("=+-@\ta1 ")))
def test_a_cell_loses_its_guard_against_spreadsheets(text):
    assert cell_text(csv_cell(text)) == text


def test_latex_takes_a_users_signs_as_text():
    assert latex_text(r"\input{a_b} 5%") == r"\textbackslash{}input\{a\_b\} 5\%"
    assert latex_text("Dvor\u030ca\u0301k\n\nΔ") == r"Dvo\v{r}\'{a}k  $\Delta$"


def test_the_latex_compiles_whatever_the_names(printed, paper, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex on PATH")
    signs = "".join(map(chr, [*range(1, 0x250), 0x2028, 0x1D11E]))
    names = [*ODD_NAMES, *(signs[n : n + 20] for n in range(0, len(signs), 20))]
    odd = [{"file": name, ODD_NAMES[0]: -1.5, "corpus": ODD_NAMES[1]} for name in names]
    tables = [*printed("a", odd[:4]), *printed("b", odd * 2), *printed("c", [], columns=["file"])]
    tables += [*printed("table2", paper.table2()), *printed("table6", paper.table6())]
    body = to_latex(tables, Caption("Table 4. " + ODD_NAMES[1], "By ``a_b``."), ODD_NAMES[0])
    preamble = r"\documentclass{article}\usepackage{graphicx,longtable}\begin{document}"
    (tmp_path / "all.tex").write_text(f"{preamble}\n{body}\\end{{document}}\n", "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=300)
    assert done.returncode == 0, done.stdout[-3000:]
    assert (tmp_path / "all.aux").read_text().count(r"\newlabel") == len(tables)
    assert "Table 4" not in body


@pytest.mark.parametrize("file", sorted((ROOT / "rules/captions").glob("*")), ids=lambda f: f.stem)
def test_a_caption_has_a_title_with_its_number(file):
    caption = Caption.read(file)
    kind = next((kind for kind in ("table", "figure") if file.stem.startswith(kind)), "")
    number = file.stem.removeprefix(kind).replace("_", ".")
    assert caption.number == (f"{kind.capitalize()} {number}. " if kind else "")
    assert file.read_text().startswith(caption.title) or file.stem == "workflow"
    assert "===" not in caption.text
