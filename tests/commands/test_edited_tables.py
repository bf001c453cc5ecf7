import csv

import pytest
from band import band_midi
from tunes import every_format, kern, notes_of, put, read, run

import symseg


def edited(capfd, folder, task, music, method, changes):
    """Our own table, with some cells of its second row changed, as a spreadsheet saves it."""
    table = folder / "t.csv"
    assert run(capfd, task, music, "-m", method, "-o", table).code == 0
    rows = list(csv.DictReader(table.read_text().splitlines()))
    rows[1] |= changes
    with table.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows({k: v.replace(".0", ",0") for k, v in row.items()} for row in rows)
    return table


@pytest.mark.parametrize(
    ("changes", "quarter"),
    [
        ({}, 24),
        ({"note": "12"}, 12),
        ({"quarter": "12"}, 12),
        ({"seconds": "6"}, 12),
        ({"bar": "4"}, 12),
        ({"measure": "4"}, 12),
        ({"beat": "1"}, 22),
        ({"measure": "4", "beat": "1"}, 10),
        ({"quarter": "12", "note": "12"}, 12),
    ],
)
def test_one_column_of_our_table_moves_a_phrase(capfd, tmp_path, changes, quarter):
    tune = put(tmp_path, {"t.krn": kern()}) / "t.krn"
    table = edited(capfd, tmp_path, "phrases", tune, "rests", changes)
    found = symseg.evaluate("phrases", tune, labels=table, methods=[lambda piece: [quarter, 36]])
    assert found.scores[1].f_score == 100


@pytest.mark.parametrize("changes", [{"bar": "11"}, {"seconds": "0:20"}, {"quarter": "40"}])
def test_one_column_of_our_table_moves_a_section(capfd, tmp_path, changes):
    song = put(tmp_path, {"s.mid": band_midi(form="ABA")}) / "s.mid"
    table = edited(capfd, tmp_path, "sections", song, "eight_bars", changes)
    found = symseg.evaluate("sections", song, labels=table, methods=[lambda piece: [40, 64]])
    assert found.scores[0].f_score == 100


def test_a_table_with_levels_serves_each_task(tmp_path):
    rows = "t.krn,Phrase,12\nt.krn,sections,25\nt.krn,subsections,13\n"
    put(tmp_path, {"t.krn": kern(), "t.csv": "source,level,quarter\n" + rows})
    for task, quarter in (("phrases", 12), ("sections", 25)):
        methods = [lambda piece, quarter=quarter: [quarter]]
        found = symseg.evaluate(
            task, tmp_path / "t.krn", labels=tmp_path / "t.csv", methods=methods
        )
        assert {score.f_score for score in found.scores} == {100}


@pytest.mark.parametrize("name", ["t.abc", "t.krn", "t.musicxml", "t.mid"])
def test_a_copy_marked_from_labels_keeps_a_name_as_text(tmp_path, capfd, name):
    label = '"|z8| <b>\\ 5% é'
    rows = [("source", "bar", "label"), (name, 9, label), ("other.abc", 3, "")]
    with (put(tmp_path, every_format()) / "labels.csv").open("w", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    copy = tmp_path / f"copy-{name}"
    done = run(capfd, "sections", tmp_path / name, "--labels", tmp_path / "labels.csv", "-o", copy)
    assert done.code == 0 and "no piece was found for other.abc" in done.err
    before, after = read(name, every_format()[name]), read(name, copy.read_bytes())
    assert notes_of(after.piece) == notes_of(before.piece)
    assert "|z8| <b>" in list(after.section_marks.values())[1]
