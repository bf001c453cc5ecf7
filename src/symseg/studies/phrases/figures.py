"""The label curve, and the songs that a method gets most wrong."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from symseg.corpora.entry import Entry
from symseg.evaluation.metrics import paper
from symseg.methods import Segmenter
from symseg.results.engraving import engrave_image
from symseg.studies.phrases.scoring import count_with

_REFERENCE, _PREDICTED = "#1f5fbf", "#d62728"
_READABLE_NOTES = 100
_WIDTH = 10  # inches


def label_curve_figure(rows: Sequence[Mapping[str, str]]) -> Figure:
    """`rows` are those of the table, as text."""

    def column(name: str) -> list[float]:
        return [float(row[name]) for row in rows]

    sizes = column("labelled_songs")
    figure = Figure((7, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.plot(sizes, column("paper_f_score"), "o-", label="paper convention, with 95% interval")
    axes.fill_between(sizes, column("paper_f_score_low"), column("paper_f_score_high"), alpha=0.2)
    axes.plot(sizes, column("strict_f_score"), "s-", label="strict convention")
    axes.set_xscale("symlog", linthresh=10, linscale=0.5)
    axes.set_xticks(sizes, [row["labelled_songs"] for row in rows])
    axes.minorticks_off()
    axes.set(xlabel="labelled songs", ylabel="F")
    axes.set_title(f"{rows[0]['corpus']}, {rows[0]['split']} split")
    axes.legend(frameon=False)
    return figure


def worst_songs_figure(
    songs: Sequence[Entry], segment: Segmenter, count: int, title: str
) -> Figure:
    readable = [song for song in songs if len(song.piece) <= _READABLE_NOTES] or songs
    scores = [paper(counts[None]).f_score for counts in count_with(segment, readable)]
    worst = np.argsort(scores, kind="stable")[:count]
    pictures = []
    for song in (readable[index] for index in worst):
        assert song.reference is not None
        marks = {_REFERENCE: song.reference, _PREDICTED: segment([song.piece])[0].quarters}
        pictures.append(engrave_image(song.piece, marks))
    heights = [_WIDTH * picture.shape[0] / picture.shape[1] for picture in pictures]
    figure = Figure((_WIDTH, sum(heights) + 0.3 * len(heights) + 0.8), layout="constrained")
    panels = figure.subplots(len(worst), squeeze=False, height_ratios=heights)[:, 0]
    for axes, index, picture in zip(panels, worst, pictures, strict=True):
        axes.imshow(picture)
        axes.set_axis_off()
        label = f"{readable[index].id}: F {scores[index]:.0f}"
        axes.set_title(label, loc="left", fontsize=10, parse_math=False)
    for colour, label in ((_REFERENCE, "reference"), (_PREDICTED, "predicted")):
        panels[0].plot([], [], color=colour, linewidth=3, label=label)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    figure.suptitle(title)
    return figure
