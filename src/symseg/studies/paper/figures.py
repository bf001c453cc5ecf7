"""The paper's Figures 1 to 3, from test songs."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from symseg.corpora.entry import Entry
from symseg.evaluation.metrics import paper
from symseg.evaluation.phrase_counts import count_phrases
from symseg.phrases.paper.curve_files import Curve
from symseg.phrases.paper.curves import normalize
from symseg.phrases.references import reference_notes
from symseg.piece import Floats, Meter
from symseg.results.engraving import Engraving, add_legend
from symseg.results.figure_style import (
    FOUND,
    GREY,
    INK,
    REFERENCE,
    SHADE,
    WIDTH,
    mark_bars,
    mark_pitches,
    styled,
)
from symseg.studies.paper.predictions import PredictedStarts

_EXAMPLE_NOTES = range(30, 50)  # enough for several phrases, few enough to read
_COMMON_TIME = (Meter(0.0, 4, 4),)
_NOTES_PER_BIN, _FIRST_BIN, _LAST_BIN = 10, 10, 100
_ESSEN = "Essen's phrase starts"


def song_f_score(song: Entry, predictions: PredictedStarts) -> float:
    return paper(count_phrases([song], [predictions.notes[song.id]])).f_score


def typical_song(songs: Sequence[Entry], predictions: PredictedStarts) -> Entry:
    """A readable song in 4/4 whose F is nearest the median of all, so that it flatters nothing."""
    scores = {song.id: song_f_score(song, predictions) for song in songs}
    median = np.median(list(scores.values()))
    readable = [song for song in songs if len(song.piece) in _EXAMPLE_NOTES and song.piece.meters]
    common = [song for song in readable if song.piece.meters == _COMMON_TIME]
    return min(common or readable or songs, key=lambda song: abs(scores[song.id] - median))


@styled
def segmentation_figure(song: Entry, predictions: PredictedStarts) -> Figure:
    onset, staff = song.piece.onset, Engraving(song.piece)
    figure = Figure((WIDTH, staff.height + 0.35))
    staff.draw(figure.subplots(), onset[reference_notes(song)], onset[predictions.notes[song.id]])
    add_legend(figure, _ESSEN, "Found by Ensemble-Multi-Temp")
    return figure


@styled
def loss_figure(song: Entry, curve: Curve, single: PredictedStarts) -> Figure:
    piece, wanted, found = song.piece, reference_notes(song), single.notes[song.id]

    def frames(quarters: Floats) -> Floats:
        known = np.append(piece.onset, piece.end), np.append(curve.note_frames, len(curve.loss))
        return np.asarray(np.interp(quarters, *known))

    staff = Engraving(piece)
    heights = (staff.height + 0.25, 3.6)
    figure = Figure((WIDTH, sum(heights) + 0.3))
    # Apart, so that the staff doesn't give up width to the other panels' axis labels.
    upper, lower = figure.subfigures(2, squeeze=False, height_ratios=heights)[:, 0]
    notation = upper.subplots()
    staff.draw(notation, piece.onset[wanted], piece.onset[found])
    notation.set_title("(a) Notation")

    roll, normalized, raw = lower.subplots(3, sharex=True)
    lengths = frames(piece.onset + piece.duration) - curve.note_frames
    roll.barh(piece.pitch, lengths, 1, curve.note_frames, color=INK, edgecolor="white", lw=0.6)
    roll.set(ylim=(piece.pitch.min() - 2, piece.pitch.max() + 2), xlim=(-1, len(curve.loss)))
    mark_pitches(roll.yaxis, piece.pitch.min(), piece.pitch.max())
    roll.set_title("(b) Piano roll")

    settings = single.settings["all"]
    normalized.sharey(raw)
    normalized.fill_between(range(len(curve.loss)), curve.loss, color=SHADE, linewidth=0)
    normalized.plot(normalize(curve.loss, settings["a"], settings["b"]), color=INK, linewidth=0.8)
    normalized.plot(curve.note_frames[found], [0] * len(found), "^", c=FOUND, ms=5, clip_on=False)
    normalized.set(title="(c) Normalized loss, over the original in grey", ylabel="Nats")
    raw.fill_between(range(len(curve.loss)), curve.loss, fc=SHADE, ec=GREY, linewidth=0.8)
    raw.set(title="(d) Original loss", xlabel="Frame", ylabel="Nats", ylim=(0, None))
    if len(piece.bar_starts) > 1:
        mark_bars(raw.xaxis, piece, frames(piece.bar_starts))
    for axes in (roll, normalized, raw):
        whole_height = axes.get_xaxis_transform()
        axes.vlines(curve.note_frames[wanted], 0, 1, REFERENCE, transform=whole_height, zorder=0)
    add_legend(figure, _ESSEN, "Found by Single-Temp")
    return figure


@styled
def length_figure(songs: Sequence[Entry], predictions: PredictedStarts) -> Figure:
    counts = count_phrases(songs, [predictions.notes[song.id] for song in songs])
    lengths = np.array([len(song.piece) for song in songs])
    bins = np.clip(lengths // _NOTES_PER_BIN * _NOTES_PER_BIN, _FIRST_BIN, _LAST_BIN)
    starts, sizes = np.unique(bins, return_counts=True)
    precision, recall, *_ = zip(*(paper(counts[bins == start]) for start in starts), strict=True)
    figure = Figure((WIDTH, 3))
    axes = figure.subplots()
    axes.plot(starts, precision, "o-", color=INK, label="Precision", clip_on=False)
    axes.plot(starts, recall, "s--", color=GREY, label="Recall", clip_on=False)
    labels = [f"{_bin_name(start)}\n({size})" for start, size in zip(starts, sizes, strict=True)]
    axes.set_xticks(starts, labels)
    axes.set(xlabel="Notes in the song (number of songs)", ylabel="Percent", ylim=(0, 100))
    axes.grid(axis="y", color=SHADE, linewidth=0.5)
    axes.legend(loc="lower left", ncols=2)
    return figure


def _bin_name(start: int) -> str:
    last = start + _NOTES_PER_BIN - 1
    return {_FIRST_BIN: f"≤ {last}", _LAST_BIN: f"≥ {start}"}.get(start, f"{start}\u2013{last}")
