"""Every command and program in the guide works as it is printed, and so do the README's."""

import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from band import band_midi
from folk_songs import kern_song, tar_gz
from projects import ROOT
from tunes import abc, kern, musicxml, put, run

GUIDE = (ROOT / "docs" / "guide.md").read_text(encoding="utf-8")
JOBS = {job.partition("\n")[0]: job for job in GUIDE.split("\n## ")[1:]}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    archive = tar_gz({"Band/One.mid": band_midi(), "Band/Damaged.mid": b"MThd"})
    files = {
        "song.mid": band_midi(form="ABAB"),
        "corpus.tar.gz": archive,
        "clean_midi.tar.gz": archive,
        "tunes/a.krn": kern(),
        "tunes/b.abc": abc(),
        "tunes/c.musicxml": musicxml(),
        "docs/susanna.abc": (ROOT / "docs" / "susanna.abc").read_bytes(),
    }
    monkeypatch.chdir(put(tmp_path, files | {f"labelled/{n}.krn": kern_song(n) for n in range(3)}))


def follow(text, capfd):
    """Runs the samples in order. Gives what the commands printed, and the programs' variables."""
    printed, variables = "", {}
    for language, sample in re.findall(r"```(\w+)\n(.*?)```", text, flags=re.DOTALL):
        if language == "python":
            exec(sample, variables)
        else:
            printed += "".join(type_in(line, capfd) for line in sample.splitlines())
    return printed, variables


def type_in(line, capfd):
    command, _, redirection = line.partition(" > ")
    program, *words = shlex.split(command, comments=True)
    assert program == "symseg"
    done = run(capfd, *words)
    has_damaged_file = ".tar.gz" in command
    assert done.code == int(has_damaged_file), f"{line}\n{done.err}"
    if redirection:
        Path(redirection).write_text(done.out)
    return done.out


def names_in(folder):
    return sorted(path.name for path in Path(folder).rglob("*.*"))


def check_tunes(printed, _):
    assert re.search(r"^rests +strict +3 ", printed, flags=re.MULTILINE)
    copies = ["a.phrases.krn", "b.phrases.abc", "c.phrases.musicxml"]
    assert names_in("marked") == sorted(copies + [f"{name}.phrases.png" for name in "abc"])


def check_corpus(_, variables):
    (form,) = variables["forms"]
    letters = pd.read_csv("sections.csv").label
    assert form == letters.sum() and len(names_in("cut")) == len(letters) > 3
    assert pd.read_csv("skipped.csv").source.tolist() == ["corpus.tar.gz/Band/Damaged.mid"]


def check_training_set(*_):
    (song,) = map(json.loads, Path("form.jsonl").read_text().splitlines())
    assert song == json.loads(Path("songs.jsonl").read_text())
    sections = song["sections"]
    assert len(sections) > 3 and all(one["subsections"] and one["phrases"] for one in sections)
    assert any(one["name"] for one in sections)
    for table in map(pd.read_parquet, ("tokens", "notes.parquet")):
        names = table.drop_duplicates("section").section_name.fillna("")
        assert names.tolist() == [one["name"] or "" for one in sections]


def check_song(printed, _):
    written = ["song.phrases.html", "song.sections.html", "song.sections.mid"]
    assert sorted(path.name for path in Path().glob("song.*.*")) == written
    assert "track 4" in printed and b"Section 2" in Path("song.sections.mid").read_bytes()


CHECKS = dict(zip(JOBS, (check_tunes, check_corpus, check_training_set, check_song), strict=True))


@pytest.mark.parametrize("job", JOBS)
def test_a_job_of_the_guide(job, capfd):
    CHECKS[job](*follow(JOBS[job], capfd))


def test_the_readmes_commands(capfd):
    lines = (ROOT / "README.md").read_text(encoding="utf-8").splitlines()
    commands = [line for line in lines if re.match(r"symseg (analyze|phrases|sections) ", line)]
    printed = "".join(type_in(line, capfd) for line in commands)
    assert "I come from Alabama" in printed and Path("susanna.analysis.html").exists()
    assert len(names_in("marked")) == 6 and len(names_in("cut")) > 1
