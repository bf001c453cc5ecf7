from dataclasses import replace

import pytest

from symseg.core.errors import SymsegError
from symseg.corpora.store import write_corpus
from symseg.methods import build_segmenter
from symseg.phrases.learned.model_file import SHIPPED
from symseg.studies.phrases.experiments import draw_songs
from symseg.studies.phrases.inspection import calibration
from symseg.studies.phrases.leaderboard import leaderboard
from symseg.studies.phrases.scoring import labelled_songs, load_models


def test_the_leaderboard_ranks_the_methods(compose):
    songs, names = [compose(seed) for seed in range(5)], ["rests", "supervised", "lbdm"]
    runs = {
        name: {song.id: build_segmenter("phrases", name)([song.piece])[0] for song in songs}
        for name in names
    }
    rows = list(leaderboard(songs, runs, dict.fromkeys(names, 1.0)))
    overall = {
        row["method"]: row for row in rows if (row["meter"], row["convention"]) == ("all", "paper")
    }
    assert set(overall) == set(names)
    scores = [row["f_score"] for row in overall.values()]
    assert scores == sorted(scores, reverse=True)
    # Without rests, only the first of four phrase starts is found.
    assert (overall["rests"]["recall"], overall["rests"]["labels"]) == (25, "none")
    assert {row["meter"] for row in rows} == {"all", "4/4"}


def test_only_labelled_songs_of_the_split_are_scored(tmp_path, compose):
    songs = [compose(0), replace(compose(1), reference=None), replace(compose(2), split="test")]
    write_corpus(tmp_path / "corpus", songs)
    assert [song.id for song in labelled_songs(tmp_path / "corpus", "train")] == ["song0"]
    assert [song.id for song in labelled_songs(tmp_path / "corpus", "all")] == ["song0", "song2"]
    with pytest.raises(SymsegError, match="no labelled songs in the validation split"):
        labelled_songs(tmp_path / "corpus", "validation")


def test_calibration_counts_boundaries_that_the_reference_lacks(compose):
    models = load_models(
        {name: SHIPPED / f"phrases-{name}.safetensors" for name in ("supervised", "unsupervised")}
    )
    song = compose(0)
    rows = list(calibration([replace(song, reference=song.reference[:1])], models))
    assert sum(row["boundaries"] for row in rows) == 2 * 3
    assert sum(row["boundaries"] * row["percent_correct"] for row in rows) == pytest.approx(200)


def test_a_larger_draw_holds_the_smaller():
    assert draw_songs(range(100), 30, 1)[:10] == draw_songs(range(100), 10, 1)
    assert draw_songs(range(100), 10, 0) != draw_songs(range(100), 10, 1)
