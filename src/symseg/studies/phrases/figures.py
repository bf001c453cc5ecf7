"""The label curve, and the songs that a method gets most wrong."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from symseg.core.markup import printable
from symseg.corpora.entry import Entry
from symseg.evaluation.metrics import paper
from symseg.methods import Segmenter
from symseg.results.engraving import SMALL_STAFF, Engraving, add_legend
from symseg.results.figure_style import GREY, INK, SHADE, WIDTH, styled
from symseg.studies.phrases.scoring import count_with

_READABLE_NOTES = 100


@styled
def label_curve_figure(rows: Sequence[Mapping[str, str]]) -> Figure:
    """`rows` are those of the table, as text."""

    def column(name: str) -> list[float]:
        return [float(row[name]) for row in rows]

    sizes, low, high = map(column, ("labelled_songs", "paper_f_score_low", "paper_f_score_high"))
    figure = Figure((WIDTH, 3))
    axes = figure.subplots()
    axes.plot(sizes, column("paper_f_score"), "o-", color=INK, label="Paper convention")
    axes.fill_between(sizes, low, high, color=SHADE, lw=0, label="Its 95% interval")
    axes.plot(sizes, column("strict_f_score"), "s--", color=GREY, label="Strict convention")
    axes.set_xscale("symlog", linthresh=10, linscale=0.5)
    axes.set_xticks(sizes, [f"{size:,.0f}" for size in sizes])
    axes.minorticks_off()
    axes.set(xlabel="Labelled songs (logarithmic from 10)", ylabel="F in percent")
    figure.legend(loc="outside lower center", ncols=3)
    return figure


@styled
def worst_songs_figure(songs: Sequence[Entry], segment: Segmenter, count: int) -> Figure:
    readable = [song for song in songs if len(song.piece) <= _READABLE_NOTES] or songs
    scores = [paper(counts[None]).f_score for counts in count_with(segment, readable)]
    worst = np.argsort(scores, kind="stable")[:count]
    staves = [Engraving(readable[index].piece, SMALL_STAFF) for index in worst]
    heights = [staff.height for staff in staves]
    figure = Figure((WIDTH, sum(heights) + 0.25 * len(heights) + 0.35))
    panels = figure.subplots(len(worst), squeeze=False, height_ratios=heights)[:, 0]
    for axes, index, staff in zip(panels, worst, staves, strict=True):
        song = readable[index]
        assert song.reference is not None
        staff.draw(axes, song.reference, segment([song.piece])[0].quarters)
        axes.set_title(f"{printable(song.id)}, F = {scores[index]:.0f}")
    add_legend(figure, "Essen's phrase starts", "Found")
    return figure
