import csv
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from folk_songs import kern_song
from hypothesis import given
from hypothesis import strategies as st

from symseg.core.errors import SymsegError
from symseg.core.tables import write_table
from symseg.corpora.entry import Entry
from symseg.corpora.store import Shard, read_corpus, write_corpus
from symseg.formats.kern.reader import read_kern
from symseg.piece import Tempo

TUNE = read_kern(kern_song(1))


def test_entries_come_back_as_they_were_written(tmp_path):
    bare = replace(TUNE.piece, key=None, meters=(), bar_starts=np.empty(0), tempos=(Tempo(2, 60),))
    entries = [Entry("a", TUNE.piece, TUNE.reference, "test", "é", ("A", "B")), Entry("b", bare)]
    write_corpus(tmp_path / "corpus", entries * 100)
    for written, read in zip(entries * 100, read_corpus(tmp_path / "corpus"), strict=True):
        np.testing.assert_equal(vars(read.piece), vars(written.piece))
        np.testing.assert_equal(vars(read) | {"piece": 0}, vars(written) | {"piece": 0})


@given(st.lists(st.sampled_from(["train", "test"]), max_size=12), st.integers(1, 4))
def test_shards_and_splits_give_each_entry_its_own_arrays(tmp_path_factory, splits, total):
    path = tmp_path_factory.mktemp("store") / "corpus"
    references = [[None, np.empty(0), np.arange(n + 1.0)][n % 3] for n in range(len(splits))]
    entries = [
        Entry(str(n), replace(TUNE.piece, pitch=TUNE.piece.pitch + n), references[n], split)
        for n, split in enumerate(splits)
    ]
    write_corpus(path, entries)
    read = [entry for n in range(total) for entry in read_corpus(Shard(path, n, total), ["test"])]
    wanted = [entry for entry in entries if entry.split == "test"]
    np.testing.assert_equal(
        *([(e.id, e.piece.pitch, e.reference) for e in x] for x in (read, wanted))
    )


def test_an_entry_that_cannot_be_stored_fails_the_writing(tmp_path):
    with pytest.raises(pa.ArrowException):
        write_corpus(tmp_path / "corpus", [Entry("a", TUNE.piece, melody_track="first")])


def test_a_foreign_parquet_file_is_refused(tmp_path):
    pq.write_table(pa.table({"id": ["a"]}), tmp_path / "other")
    with pytest.raises(SymsegError, match="not a corpus"):
        list(read_corpus(tmp_path / "other"))


def test_seconds_follow_the_tempo_changes():
    piece = replace(TUNE.piece, tempos=(Tempo(2, 60), Tempo(4, 240)))
    assert piece.seconds_at(np.array([0, 1, 3, 8])).tolist() == [0, 0.5, 2, 4]


def test_a_spreadsheet_reads_text_as_text_and_numbers_as_numbers(tmp_path):
    write_table(tmp_path / "table", [{"title": "=1+1", "score": -1.234}, {"score": float("nan")}])
    rows = list(csv.reader((tmp_path / "table").read_text().splitlines()))
    assert rows == [["title", "score"], ["'=1+1", "-1.23"], ["", ""]]


def test_a_row_group_is_freed_before_the_next_is_read(tmp_path, monkeypatch):
    write_corpus(tmp_path / "corpus", [Entry("a", TUNE.piece)] * 300)
    held, read = [], pq.ParquetFile.read_row_group

    def spy(*arguments, **keywords):
        held.append(pa.total_allocated_bytes())
        return read(*arguments, **keywords)

    monkeypatch.setattr(pq.ParquetFile, "read_row_group", spy)
    assert sum(1 for _ in read_corpus(tmp_path / "corpus")) == 300
    assert len(held) == 3 and max(held) - held[0] < 100 * TUNE.piece.onset.nbytes
