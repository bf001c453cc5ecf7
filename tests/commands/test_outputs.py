"""What a run may and may not do to the files around it."""

import json
import signal
import subprocess
import sys

import pytest
from tunes import AFTER_RESTS, abc, kern, put, run

import symseg

RESTS = ("--method", "rests")
ANNOTATE = ("phrases", ".", *RESTS, "-f", "annotated,jsonl", "--overwrite")

pytestmark = pytest.mark.usefixtures("here")


def sources(done):
    return [json.loads(line)["source"].removeprefix("./") for line in done.out.splitlines()]


def names(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != ".symseg_copies")


def test_music_that_is_named_like_a_copy_is_read_and_never_replaced(capfd, here):
    mine = abc("Mine")
    put(here, {"tune.abc": abc(), "mass.section-1.abc": abc(), "tune.phrases.abc": mine})
    done = run(capfd, *ANNOTATE)
    assert sources(done) == ["mass.section-1.abc", "tune.phrases.abc"]
    assert "tune.abc: tune.phrases.abc: it is an input" in done.err
    assert (here / "tune.phrases.abc").read_text() == mine


def test_a_rerun_replaces_its_own_copies_and_says_so_until_the_user_edits_one(capfd, here):
    put(here, {"tune.abc": abc()})
    assert "earlier run" not in run(capfd, *ANNOTATE).err
    again = run(capfd, *ANNOTATE)
    assert (again.code, sources(again)) == (0, ["tune.abc"])
    assert "symseg: 1 file that an earlier run wrote" in again.err
    corrected = (here / "tune.phrases.abc").read_text().replace("!longphrase!", "", 1)
    put(here, {"tune.phrases.abc": corrected})
    assert sources(run(capfd, *ANNOTATE)) == ["tune.phrases.abc"]
    assert (here / "tune.phrases.abc").read_text() == corrected


def test_an_input_behind_a_linked_folder_is_never_replaced(capfd, here):
    put(here, {"in/t.krn": kern(), "out/t.phrases.krn": kern("Mine")})
    (here / "in" / "more").symlink_to(here / "out")
    done = run(capfd, "phrases", "in", *RESTS, "-f", "kern", "-o", "out", "--overwrite")
    assert "it is an input" in done.err
    assert (here / "out" / "t.phrases.krn").read_text() == kern("Mine")


@pytest.mark.parametrize("folder", ["cut", "."])
def test_after_a_rerun_a_pieces_segments_are_those_of_that_run(capfd, here, folder):
    put(here, {"t.krn": kern(), "cut/t.phrase-02 mine.mid": "x", "cut/t2.phrase-07.mid": "x"})
    words = ["phrases", "." if folder == "." else "t.krn", "--split", "-o", folder, "--overwrite"]
    run(capfd, *words, "-g", 3, "-f", "midi,kern")
    assert len(list((here / folder).glob("t.phrase-0?.mid"))) > 3
    run(capfd, *words, *RESTS)
    segments = sorted(path.name for path in (here / folder).glob("t.phrase-??.*"))
    assert segments == [f"t.phrase-0{number}.mid" for number in (1, 2, 3)]
    assert {"t.phrase-02 mine.mid", "t2.phrase-07.mid"} <= set(names(here / "cut"))


def test_earlier_segments_are_not_removed_unasked(capfd, here):
    put(here, {"t.krn": kern(), "cut/t.phrase-09.mid": "x"})
    done = run(capfd, "phrases", "t.krn", *RESTS, "--split", "-o", "cut")
    assert "--overwrite" in done.err and names(here / "cut") == ["t.phrase-09.mid"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_book_gets_one_marked_book_with_a_damaged_tune_as_it_was(capfd, here, encoding):
    tunes = [abc("Caf\u00e9", number=5), "X:6\nK:C\nC0\n", abc(number=7)]
    book = "% My book\n\n" + "\n".join(tunes)
    put(here, {"book.abc": book.encode(encoding)})
    done = run(capfd, "phrases", "book.abc", *RESTS, "-f", "annotated,lab", "-o", "out", "-j", 2)
    assert names(here / "out") == ["book-5.phrases.lab", "book-7.phrases.lab", "book.phrases.abc"]
    assert "wrote 3 files" in done.err
    marked = (here / "out" / "book.phrases.abc").read_bytes().decode(encoding)
    assert marked.count("!longphrase!") == 6 and marked.replace("!longphrase!", "") == book


def test_a_kern_file_of_several_works_gets_one_marked_file(here):
    put(here, {"two.krn": "".join(f"!!!!SEGMENT: {name}\n{kern(name)}" for name in "ab")})
    answers = symseg.segment_files("phrases", "two.krn", method="rests", formats=["annotated"])
    assert [answer.files for answer in answers] == [("two.phrases.krn",)] * 2
    (score, _) = symseg.evaluate("phrases", "two.phrases.krn", methods=["rests"]).scores
    assert (score.pieces, score.f_score) == (2, 100)


def test_one_tune_of_a_book_is_an_input(capfd, here):
    put(here, {"book.abc": abc("One", number=1) + "\n" + abc("Two", number=2)})
    result = symseg.find_phrases("book.abc#2", method="rests")
    assert (result.source, result.title) == ("book.abc#2", "Two")
    assert [boundary.note for boundary in result.boundaries] == AFTER_RESTS
    assert run(capfd, "phrases", "book.abc#2", *RESTS, "-f", "annotated").code == 0
    assert "One" not in (here / "book-2.phrases.abc").read_text()
    assert "it has 1, 2" in run(capfd, "phrases", "book.abc#3", *RESTS).err
    assert "input" in run(capfd, "phrases", "book.abc#2", "-o", "book.abc", "--overwrite").err


@pytest.mark.parametrize("output", ["a.krn/out", "/proc/out", "/proc/out.png"])
def test_an_output_that_cant_be_written_stops_the_run_at_once(capfd, here, output):
    put(here, {"a.krn": kern()})
    done = run(capfd, "phrases", "a.krn", *RESTS, "-f", "png", "-o", output)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert "can't be written" in done.err


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_run_that_is_interrupted_while_it_writes_leaves_no_draft(here, ending):
    put(here, {"a.krn": kern()})
    script = f"""
import os, signal, sys, time
from symseg.cli.main import main
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
command = os.getpid()
def interrupt(event, arguments):
    if event == "os.rename" and ".symseg-" in str(arguments[0]):
        os.kill(command, {int(ending)})
        time.sleep(60)
sys.addaudithook(interrupt)
sys.exit(main("phrases a.krn -m rests -f lab -o out --skipped out/s.csv".split()))
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 128 + ending
    assert names(here / "out") == []


def test_a_users_own_files_that_are_named_like_segments_stay(capfd, here):
    mine = {"out/t.phrase-01.musicxml": "mine", "out/t.phrase-2019.mid": "mine"}
    put(here, {"t.krn": kern(), **mine})
    assert run(capfd, "phrases", "t.krn", *RESTS, "--split", "-o", "out", "--overwrite").code == 0
    assert {name: (here / name).read_text() for name in mine} == mine


def test_every_command_knows_a_copy_that_lies_beside_its_original(capfd, here):
    put(here, {"t.krn": kern()})
    run(capfd, "phrases", "t.krn", *RESTS, "-f", "annotated")
    assert run(capfd, *ANNOTATE).code == 0 and names(here) == ["t.krn", "t.phrases.krn"]
    table = run(capfd, "phrases", ".", *RESTS, "-f", "jsonl")
    assert sources(table) == ["t.krn"] and "1 file that an earlier run wrote" in table.err
    assert symseg.evaluate("phrases", ".", methods=["rests"]).scores == []
    assert symseg.evaluate("phrases", "t.phrases.krn", methods=["rests"]).scores[0].f_score == 100
    (here / "t.krn").unlink()
    assert sources(run(capfd, "phrases", ".", *RESTS, "-f", "jsonl")) == ["t.phrases.krn"]


def test_a_book_that_is_joined_from_two_encodings_keeps_its_titles_and_bytes(here):
    book = abc("Caf\u00e9").encode() + b"\n" + abc("Gr\u00f6\u00dfe", number=2).encode("latin-1")
    put(here, {"b.abc": book})
    answers = symseg.segment_files("phrases", "b.abc", method="rests", formats=["annotated"])
    assert [answer.title for answer in answers] == ["Caf\u00e9", "Gr\u00f6\u00dfe"]
    assert (here / "b.phrases.abc").read_bytes().replace(b"!longphrase!", b"") == book
