import zlib

import pytest
from folk_songs import kern_song
from tunes import kern, put

from symseg.core.errors import SymsegError
from symseg.corpora.census import build_corpus
from symseg.corpora.corpus import Request
from symseg.corpora.store import read_corpus


def corpus(folder, files, task="phrases"):
    request = Request(task, {}, {"music": put(folder / "music", files), "labels": None})
    build_corpus(f"user_{task}", request, folder / "corpus", folder / "report")
    return {entry.id: entry for entry in read_corpus(folder / "corpus")}


def songs(count):
    return {f"{number}.krn": kern_song(number) for number in range(count)}


def test_a_pieces_split_depends_on_its_name_alone(tmp_path):
    few, more = corpus(tmp_path / "a", songs(20)), corpus(tmp_path / "b", songs(21))
    for name, entry in few.items():
        remainder = zlib.crc32(name.removesuffix(".krn").encode()) % 10
        assert entry.split == more[name].split == ["test", "validation", "train"][min(remainder, 2)]


def test_a_corpus_without_a_labelled_piece_is_refused_with_the_causes(tmp_path):
    with pytest.raises(SymsegError, match=r"no labelled piece.*x\.krn: it has no phrase marks"):
        corpus(tmp_path, {"x.krn": kern()})


def test_sections_keep_their_names(tmp_path):
    song = "**kern\n*M2/4\n*>Verse\n2c\n=2\n2d\n=3\n*>Chorus\n2e\n=4\n2f\n==\n*-\n"
    entry = corpus(tmp_path, {"song.krn": song}, "sections")["song.krn"]
    assert (entry.reference.tolist(), entry.reference_labels) == ([4], ("Verse", "Chorus"))


def test_an_order_of_parts_does_not_give_their_starts_away(tmp_path):
    tune = "X:1\nM:2/4\nL:1/2\nP:ABAB\nK:C\nP:A\nC|D|E|F|\nP:B\nG|A|:B|c:|\n"
    entry = corpus(tmp_path, {"t.abc": tune}, "sections")["t.abc"]
    assert entry.reference.tolist() == [8]
    assert entry.playing_order == ((0, 16), (12, 16))
