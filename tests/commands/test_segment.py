"""`symseg phrases` and `symseg sections`, as a user calls them."""

import csv
import io
import json
import subprocess
import sys

import mir_eval
import pyarrow.parquet as pq
import pytest
from tunes import AFTER_RESTS, abc, every_format, kern, midi, midi_track, put, run, zipped

from symseg.cli.main import main
from symseg.core.choices import TASKS
from symseg.methods import method_table
from symseg.results.table import TABLE_FORMATS

RESTS = ("--method", "rests")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(put(tmp_path, {"t.krn": kern(), "t.mid": midi()}))
    return tmp_path


def lines(done):
    return [json.loads(line) for line in done.out.splitlines()]


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_the_jsonl_of_phrases(capfd):
    done = run(capfd, "phrases", "t.krn", *RESTS, "--format", "jsonl")
    boundaries = [
        {"note": 23, "quarter": 24.0, "bar": 8, "seconds": 12.0, "confidence": None}
        | {"measure": 8, "beat": 3.0},
        {"note": 35, "quarter": 36.0, "bar": 12, "seconds": 18.0, "confidence": None}
        | {"measure": 12, "beat": 3.0},
    ]
    phrases = [
        {"note": note, "quarter": start, "seconds": start / 2, "last_note": last, "words": None}
        | {"last_note_end_quarter": end, "last_note_end_seconds": end / 2}
        for note, start, last, end in [(0, 0, 22, 23), (23, 24, 34, 35), (35, 36, 45, 48)]
    ]
    whole = {"source": "t.krn", "boundaries": boundaries, "grid": "file", "style": "line"}
    assert (done.code, lines(done), done.err) == (0, [whole | {"phrases": phrases}], "")


def test_the_jsonl_of_sections(capfd):
    done = run(capfd, "sections", "t.mid", "--method", "eight_bars", "--format", "jsonl")
    assert lines(done)[0]["boundaries"][0] == {
        "note": 24,
        "quarter": 27.0,
        "bar": 10,  # the pickup stands at the end of bar 1
        "seconds": 13.5,
        "measure": 10,
        "beat": 1.0,
    }
    assert lines(done)[0].keys() == {"source", "boundaries", "grid"}


def test_the_default_method_gives_the_same_phrases_in_every_format(capfd, here):
    others = {
        "hidden.mid": midi("hidden"),
        "meter.mid": midi("meter"),
        "played.mid": midi(played=3),
    }
    put(here / "all", every_format() | others)
    found = [
        [b["note"] for b in line["boundaries"]]
        for line in lines(run(capfd, "phrases", "all", "-f", "jsonl"))
    ]
    assert len(found) == 8 and found[0] and all(notes == found[0] for notes in found)


@pytest.mark.parametrize("task", TASKS)
def test_the_default_method_imports_nothing_heavy(task):
    heavy = {"torch", "sklearn", "music21", "matplotlib", "pandas"}
    check = (
        f"import sys, symseg; symseg.find_{task}('t.mid'); import symseg.cli.commands;"
        f"print(sorted({heavy} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "[]\n"


def test_the_chosen_part_is_named_and_can_be_overridden(capfd, here):
    put(here, {"duo.mid": midi(more_tracks=[midi_track([(0, 1, 40), (4, 1, 40)], channel=1)])})
    assert "3 phrases in track 1" in run(capfd, "phrases", "duo.mid", *RESTS).out
    (line,) = lines(run(capfd, "phrases", "duo.mid", *RESTS, "--track", 2, "-f", "jsonl"))
    assert (line["melody"], [b["quarter"] for b in line["boundaries"]]) == ("track 2", [4])


@pytest.mark.parametrize("jobs", [1, 3])
def test_bad_input_costs_one_line_and_the_batch_goes_on(capfd, here, jobs):
    book = abc(number=1) + "\nX:2\nK:C\nC^\n\n" + abc(number=3)
    put(here / "in", {"a.mid": midi()[:-9], "b.abc": book, "c.zip": zipped({"d.krn": kern()})})
    done = run(
        capfd, "phrases", "in", "gone", *RESTS, "-f", "jsonl", "-j", jobs, "--skipped", "s.csv"
    )
    assert [line["source"] for line in lines(done)] == [
        "in/b.abc#1",
        "in/b.abc#3",
        "in/c.zip/d.krn",
    ]
    skipped = list(csv.DictReader(io.StringIO((here / "s.csv").read_text())))
    assert [row["source"] for row in skipped] == ["in/a.mid", "in/b.abc#2", "gone"]
    expected = [f"symseg: {row['source']}: {row['reason']}" for row in skipped]
    assert done.err.splitlines() == [*expected, "symseg: segmented 3 pieces, skipped 3"]
    assert done.code == 1 and "truncated" in skipped[0]["reason"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--method", "magic"], "no method 'magic'"),
        (["--model", "gone.safetensors"], "gone.safetensors"),
        (["-g", "nan"], "granularity"),
        (["-m", "lbdm", "-g", "-2000"], "granularity"),
        ([*RESTS, "--split", "-o", "t.csv"], "give -o a folder"),
        ([*RESTS, "-f", "csv,jsonl"], "choose one"),
        ([*RESTS, "-f", "png", "-o", "t.mid"], "give -o a folder"),
        ([*RESTS, "-o", "t.krn", "--overwrite"], "never overwritten"),
        ([*RESTS, "-f", "csv", "-o", "t.krn/x.csv"], "can't be written"),
    ],
)
def test_a_wrong_call_does_nothing_and_exits_with_2(capfd, here, words, cause):
    done = run(capfd, "phrases", "t.krn", *words)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1) and cause in done.err
    assert files_in(here) == ["t.krn", "t.mid"] and (here / "t.krn").read_text() == kern()


def test_csv_and_parquet_hold_a_row_for_each_segment(capfd, here):
    put(here, {"f.krn": kern('=HYPERLINK("x"),y')})
    for name in ("o.csv", "o.parquet"):
        assert run(capfd, "phrases", "f.krn", *RESTS, "-o", name)[:2] == (0, "")
    table = pq.read_table("o.parquet").to_pydict()
    assert (table["note"], table["end_quarter"]) == ([0, *AFTER_RESTS], [24, 36, 48])
    rows = list(csv.DictReader(io.StringIO((here / "o.csv").read_text())))
    assert [int(row["note"]) for row in rows] == table["note"]
    assert (rows[0]["title"], table["title"][0]) == ('\'=HYPERLINK("x"),y', '=HYPERLINK("x"),y')


def test_mir_eval_reads_the_intervals(capfd, here):
    run(capfd, "phrases", "t.mid", *RESTS, "-f", "lab,jams")
    intervals, labels = mir_eval.io.load_labeled_intervals("t.phrases.lab")
    assert (intervals.tolist(), labels) == ([[0, 13], [13, 19], [19, 25]], ["1", "2", "3"])
    covering, sounding = (
        [[o["time"], o["time"] + o["duration"]] for o in annotation["data"]]
        for annotation in json.loads((here / "t.phrases.jams").read_text())["annotations"]
    )
    assert (covering, sounding) == (intervals.tolist(), [[1, 12.5], [13, 18.5], [19, 25]])


@pytest.mark.parametrize(
    ("words", "name"),
    [(["-o", "o.csv"], "o.csv"), (["-f", "lab"], "t.phrases.lab"), (["-o", "x.lab"], "x.lab")],
)
def test_an_existing_file_is_replaced_only_when_asked(capfd, here, words, name):
    put(here, {name: "mine"})
    done = run(capfd, "phrases", "t.krn", *RESTS, *words)
    assert done.code and "--overwrite" in done.err and (here / name).read_text() == "mine"
    assert run(capfd, "phrases", "t.krn", *RESTS, *words, "--overwrite").code == 0
    assert "12.0" in (here / name).read_text()


def test_a_failed_run_leaves_the_earlier_table(capfd, here):
    put(here, {"o.csv": "mine"})
    assert run(capfd, "phrases", "gone", *RESTS, "-o", "o.csv", "--overwrite").code
    assert (here / "o.csv").read_text() == "mine" and files_in(here) == ["o.csv", "t.krn", "t.mid"]


def test_an_input_is_never_overwritten_even_through_a_link(capfd, here):
    (here / "t.phrases.krn").symlink_to("t.krn")
    done = run(capfd, "phrases", "t.krn", *RESTS, "-f", "kern", "--overwrite")
    assert (
        done.code == 1 and "it is an input" in done.err and (here / "t.krn").read_text() == kern()
    )


def test_a_second_run_doesnt_take_its_own_copies_for_music(capfd, here):
    for _ in range(2):
        assert (
            run(capfd, "phrases", ".", *RESTS, "-f", "annotated", "-o", "out", "--overwrite").code
            == 0
        )
    assert files_in(here / "out") == [".symseg_copies", "t.mid.phrases.mid", "t.phrases.krn"]


def test_copies_in_an_input_folder_are_music_when_the_output_goes_elsewhere(capfd, here):
    put(here, {"marked/a.phrases.krn": kern()})
    assert run(capfd, "sections", "marked", "-m", "eight_bars", "-f", "kern").code == 0
    assert (here / "a.phrases.sections.krn").exists()


def test_every_piece_gets_a_name_of_its_own_inside_the_folder(capfd, here):
    members = {"../../up.krn": kern(), "/root.krn": kern(), "a:b?.krn": kern()}
    put(
        here,
        {
            "x/t.krn": kern(),
            "y/t.krn": kern(),
            "z.zip": zipped(members),
            "b.abc": abc("../T") + abc(number=2),
        },
    )
    run(capfd, "phrases", "t.krn", "x", "y", "z.zip", "b.abc", *RESTS, "-f", "lab", "-o", "out")
    stems = ["b-1", "b-2", "t.krn-2", "t.krn", "t", "z_zip/_/_/up", "z_zip/a_b_", "z_zip/root"]
    assert files_in(here / "out") == [f"{stem}.phrases.lab" for stem in stems]


def test_files_are_still_written_when_nobody_reads_the_table(here):
    command = [
        sys.executable,
        "-m",
        "symseg",
        "phrases",
        ".",
        *RESTS,
        "-f",
        "lab",
        "-o",
        "out",
        "-j1",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert (process.returncode, len(files_in(here / "out"))) == (0, 2)


def test_progress_in_a_log_comes_in_whole_lines(capfd, monkeypatch):
    monkeypatch.setattr("symseg.cli.account._LOG_INTERVAL", -1)
    first, second, _ = run(capfd, "phrases", ".", *RESTS).err.split("\n")[:-1]
    assert " 1/2 " in first and " 2/2 " in second


def test_split_writes_midi_unless_told_otherwise(capfd, here):
    run(capfd, "phrases", "t.krn", *RESTS, "--split", "-o", "cut")
    assert files_in(here / "cut") == [f"t.phrase-0{number}.mid" for number in (1, 2, 3)]


@pytest.mark.parametrize("task", TASKS)
def test_the_help_names_every_method_and_table(capfd, task):
    with pytest.raises(SystemExit):
        main([task, "--help"])
    text = capfd.readouterr().out
    assert [name for name in (*method_table(task), *TABLE_FORMATS) if name not in text] == []


@pytest.mark.parametrize("task", TASKS)
def test_ordinary_files_from_other_programs(capfd, local_data, task):
    done = run(capfd, task, local_data / "formats", "-f", "jsonl", "-q")
    assert len(lines(done)) >= 148
    assert [line for line in done.err.splitlines() if not line.endswith("it holds no notes")] == []
