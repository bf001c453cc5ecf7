import gzip
import os

import pytest
from folk_songs import tar_gz
from tunes import put, zipped

from symseg.core import sources
from symseg.core.sources import find_sources


def found(*paths):
    return [(source.relative, source.fault or source.data) for source in find_sources(paths)]


def test_folders_and_archives_are_walked_in_order(tmp_path):
    files = {
        "b é/two.MID": b"2",
        "a.kar": b"1",
        "._a.kar": b"resource fork",
        "notes.txt": b"",
        "c.zip": zipped({"x/three.mid": b"3", "__MACOSX/x/._three.mid": b"", "inner.zip": b""}),
        "d.tar.gz": tar_gz({"./four.rmi": b"4"}),
    }
    put(tmp_path, files)
    (tmp_path / "loop").symlink_to(tmp_path)
    assert found(tmp_path) == [
        ("a.kar", b"1"),
        ("b é/two.MID", b"2"),
        ("c.zip/x/three.mid", b"3"),
        ("c.zip/inner.zip", "an archive inside an archive; unpack the outer one"),
        ("d.tar.gz/four.rmi", b"4"),
    ]


def test_every_path_gets_an_answer(tmp_path):
    (tmp_path / "empty").mkdir()
    os.mkfifo(tmp_path / "pipe.mid")
    put(tmp_path, {"bad.zip": b"not a zip"})
    faults = [
        fault
        for _, fault in found(*(tmp_path / n for n in ("gone", "empty", "pipe.mid", "bad.zip")))
    ]
    for fault, cause in zip(
        faults, ["no such", "no music", "not a regular", "not a zip"], strict=True
    ):
        assert cause in fault


@pytest.mark.parametrize("length", [1024, 1100, 1600])
def test_a_cut_archive_never_passes_for_a_whole_one(tmp_path, length):
    whole = gzip.decompress(tar_gz({"a.mid": b"1", "b.mid": b"2" * 500}))
    answers = found(put(tmp_path, {"cut.tar": whole[:length]}))
    assert answers[0] == ("cut.tar/a.mid", b"1")
    assert "not read to its end" in answers[-1][1]


def test_an_oversized_file_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", 10)
    files = {"big.mid": b"x" * 11, "small.mid": b"x" * 10}
    answers = found(put(tmp_path, files | {"t.tgz": tar_gz(files), "z.zip": zipped(files)}))
    assert ["limit of 10 bytes" in str(answer) for _, answer in answers] == [True, False] * 3
