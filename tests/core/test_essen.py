import numpy as np
import pytest

from symseg.corpora.entry import split_of
from symseg.corpora.essen import SongText, abc_sources, kern_sources, read_sources
from symseg.evaluation.metrics import paper
from symseg.evaluation.phrase_counts import count_phrases
from symseg.formats.abc.reader import read_abc
from symseg.formats.kern.reader import read_kern
from symseg.phrases.methods.rests import notes_after_rests

KERN = "**kern *M3/4 *G: {4d =1 4.g 8f# [4a =2 4a] 4b} {4r =3 12cc 12dd 12cc 2B-} == *-"
ABC = "X:1\nM:3/4\nL:1/8\nK:G\nD2 | G3F A2- | A2 B2\nz2 | (3cdc _B,4 |]\n"


@pytest.mark.parametrize("tune", [read_kern(KERN.replace(" ", "\n")), read_abc(ABC)])
def test_ties_are_merged_and_a_phrase_on_a_rest_starts_at_the_next_note(tune):
    assert tune.piece.pitch.tolist() == [62, 67, 66, 69, 71, 72, 74, 72, 58]
    assert tune.piece.onset == pytest.approx([0, 1, 2.5, 3, 5, 7, 7 + 1 / 3, 7 + 2 / 3, 8])
    assert tune.piece.duration[3] == 2
    assert tune.piece.bar_starts.tolist() == [0, 1, 4, 7]
    assert tune.piece.pickup == 1
    assert tune.reference.tolist() == [7]


def test_a_bar_line_left_out_at_a_line_end_does_not_give_the_phrase_away():
    broken = read_abc("X:1\nM:2/4\nL:1/4\nK:C\nCD | EF\nGA | Bc\nd2\n")
    assert broken.reference.tolist() == [4, 8]
    assert broken.piece.bar_starts.tolist() == [0, 2, 4, 6, 8]


def test_variants_share_a_split_and_the_splits_have_their_shares():
    ids = [f"E{number:04}" for number in range(3000)]
    for name in ids[:30]:
        texts = (f"X:1\nN:{name}{variant}\nK:C\nC\nD\n" for variant in ("", "A", "BC"))
        songs, _ = read_sources("abc", (SongText("book", "essen", text) for text in texts))
        assert [song.split for song in songs] == [split_of(name)] * 3
    _, sizes = np.unique([split_of(name) for name in ids], return_counts=True)
    assert sizes / 3000 == pytest.approx([0.1, 0.8, 0.1], abs=0.02)


def pause_f(edition, sources):
    entries, skipped = read_sources(edition, (one for one in sources if one.group == "essen"))
    assert len(entries) > 6000
    assert len(skipped) < 5
    test = [entry for entry in entries if entry.split == "test"]
    return paper(count_phrases(test, [notes_after_rests(song.piece) for song in test])).f_score


def test_pause_is_near_the_published_figure_on_the_abc_edition():
    assert pause_f("abc", abc_sources()) == pytest.approx(61.1, abs=3)


def test_pause_is_near_the_published_figure_on_the_kern_edition(local_data):
    sources = kern_sources(local_data / "essen-folksong-collection.tar.gz")
    assert pause_f("kern", sources) == pytest.approx(61.1, abs=3)
