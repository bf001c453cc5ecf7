from collections import Counter

import pytest
from folk_songs import kern_song
from tunes import kern, put

from symseg.core.errors import SymsegError
from symseg.corpora.user import assign_splits, read_entries


def corpus(folder, size):
    put(folder, {f"{number}.krn": kern_song(number) for number in range(size)} | {"x.krn": kern()})
    return assign_splits(*read_entries("phrases", folder))


def test_a_corpus_fills_each_split_alike_wherever_it_lies(tmp_path):
    here, there = ({e.id: e.split for e in corpus(tmp_path / name, 10)} for name in "ab")
    assert here == there
    assert Counter(here.values()) == {"train": 6, "validation": 2, "test": 2}


def test_too_few_labelled_pieces_are_refused_with_the_causes(tmp_path):
    with pytest.raises(SymsegError, match=r"4 labelled pieces.*x\.krn: it has no phrase marks"):
        corpus(tmp_path, 4)
