"""The workflow's figures, as a reader of the paper gets them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from folk_songs import kern_song
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.image import imread
from tunes import read

from symseg.corpora.entry import Entry
from symseg.phrases.paper.curve_files import Curve
from symseg.phrases.references import reference_notes
from symseg.results.engraving import Engraving
from symseg.results.figure_style import FOUND, REFERENCE, WIDTH, mark_bars, save_figure
from symseg.results.leaderboard_plot import plot_leaderboard
from symseg.segmentation import Segmentation
from symseg.studies.paper import figures
from symseg.studies.paper.predictions import PredictedStarts
from symseg.studies.sections.song_plot import plot_song
from symseg.studies.thesis.figures import plot_noise_levels, plot_scales

NAME = r"$\nonsense$ & a_very_long_module_name:and_its_function"


@pytest.fixture(scope="module")
def songs():
    readings = (read("s.krn", kern_song(number)) for number in range(36))
    return [Entry(str(n), r.piece, r.reference, "test") for n, r in enumerate(readings)]


def predicted(songs, missed):
    notes = {song.id: reference_notes(song)[missed(song) :] for song in songs}
    return PredictedStarts({"all": {"a": 0.5, "b": 0.5}}, notes)


@pytest.fixture(scope="module")
def drawn(songs):
    song, found = songs[0], predicted(songs, lambda _: 0)
    frames = (4 * song.piece.onset).astype(int)
    loss = np.random.default_rng(0).random(int(4 * song.piece.end))
    named = Segmentation(song.reference, labels=(NAME,) * (len(song.reference) + 1))
    place = {"task": "phrases", "group": NAME[:20], "level": "", "convention": "paper"}
    row = place | {"music": "x", "split": "test", "pieces": 3, NAME: 50.0, "published": 60.0}
    return {
        "segmentation": figures.segmentation_figure(song, found),
        "loss": figures.loss_figure(song, Curve(loss, frames), found),
        "length": figures.length_figure(songs, found),
        "noise": plot_noise_levels({0: (loss, np.array([5, 9])), 0.5: (loss, np.array([], int))}),
        "scales": plot_scales(song.piece, {"pelt": {2: song.reference, 4: np.empty(0)}}),
        "song": plot_song(song.piece, named, {"supervised": Segmentation(np.empty(0))}),
        "leaderboard": plot_leaderboard(pd.DataFrame([row])),
    }


def has_colour(pixels, colour):
    return (np.abs(pixels[..., :3] - to_rgb(colour)) < 0.01).all(axis=-1)


@pytest.mark.parametrize(
    "name", ["segmentation", "loss", "length", "noise", "scales", "song", "leaderboard"]
)
def test_a_figure_is_whole_untitled_and_also_a_pdf(drawn, name, tmp_path):
    figure = drawn[name]
    save_figure(figure, tmp_path / "a.png", NAME)
    pixels, pdf = imread(tmp_path / "a.png"), (tmp_path / "a.pdf").read_bytes()
    assert (pixels[[0, -1]] == 1).all() and (pixels[:, [0, -1]] == 1).all()
    assert (figure.get_suptitle(), figure.get_figwidth()) == ("", WIDTH)
    assert b"/Type3" not in pdf and b"/CreationDate" not in pdf
    assert (b"/Subtype /Image" in pdf) == (name == "song")
    assert has_colour(pixels, REFERENCE).any() == (name in ("segmentation", "loss", "song"))
    if name in ("length", "leaderboard"):
        assert not has_colour(pixels, FOUND).any()


def test_markers_at_100_percent_are_drawn_whole(drawn):
    (axes,) = drawn["length"].axes
    assert [set(line.get_ydata()) for line in axes.lines] == [{100}, {100}]
    assert not any(line.get_clip_on() for line in axes.lines)


def test_the_example_is_in_common_time_and_of_median_quality(songs):
    found = predicted(songs, lambda song: int(song.id) // 6 % 3)
    song = figures.typical_song(songs, found)
    assert song.piece.meters[0][1:] == (4, 4) and int(song.id) // 6 % 3 == 1
    others = [song for song in songs if song.piece.meters[0][1:] != (4, 4)]
    assert figures.typical_song(others, found) in others


def test_a_mark_stands_between_the_notes_that_it_parts(tmp_path):
    piece = read("t.krn", "**kern\n*M4/4\n1cc\n=\n1cc\n=\n1cc\n==\n*-\n").piece
    staff = Engraving(piece)
    figure = Figure((WIDTH, staff.height), layout="constrained")
    staff.draw(figure.subplots(), np.array([4.0]), np.array([8.0]))
    save_figure(figure, tmp_path / "a.png", "")
    pixels = imread(tmp_path / "a.png")
    blue, red = (np.argwhere(has_colour(pixels, c)).mean(axis=0) for c in (REFERENCE, FOUND))
    assert blue[0] < red[0] and blue[1] < red[1]
    ink = (pixels[..., :3].max(axis=2) < 0.3).sum(axis=0)
    for x in (int(blue[1]), int(red[1])):
        # A note head follows closely, and the bar before it ends with bare staff.
        assert ink[x + 5 : x + 30].sum() > ink[x - 60 : x - 35].sum() + 100


def test_no_bar_is_left_alone_on_the_last_line():
    def height(bars):
        music = "=\n".join(["4c\n4d\n4e\n4f\n"] * bars)
        return Engraving(read("t.krn", f"**kern\n*M4/4\n{music}==\n*-\n").piece).height

    heights = [height(bars) for bars in range(2, 10)]
    last_on_one_line = max(n for n, inches in enumerate(heights) if inches < 1.5 * heights[0])
    # It was made to fit, on a smaller staff.
    assert heights[last_on_one_line] < 0.95 * heights[0] < heights[-1]


def test_bars_are_counted_from_the_first_whole_one(songs):
    axis = Figure().subplots().xaxis
    starts = np.append(0, 1 + 4.0 * np.arange(20))
    mark_bars(axis, replace(songs[0].piece, bar_starts=starts), starts)
    assert axis.get_ticklocs()[:2].tolist() == [1, 9]
    assert [label.get_text() for label in axis.get_ticklabels()][:2] == ["1", "3"]
