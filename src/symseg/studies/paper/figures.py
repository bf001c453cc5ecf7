"""The paper's Figures 1 to 3, from test songs."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symseg.corpora.entry import Entry
from symseg.evaluation.metrics import paper
from symseg.evaluation.phrase_counts import count_phrases
from symseg.phrases.paper.curve_files import Curve
from symseg.phrases.paper.curves import normalize
from symseg.phrases.references import reference_notes
from symseg.piece import Floats
from symseg.results.engraving import engrave_image
from symseg.studies.paper.predictions import PredictedStarts

REFERENCE, PREDICTED = "#1f5fbf", "#d62728"
_EXAMPLE_NOTES = range(30, 50)  # enough for several phrases, few enough to read
_NOTES_PER_BIN, _LAST_BIN = 10, 100


def typical_song(songs: Sequence[Entry], predictions: PredictedStarts) -> Entry:
    """The metered song of readable length with the median F, so that it flatters nothing."""
    readable = [song for song in songs if len(song.piece) in _EXAMPLE_NOTES and song.piece.meters]

    def f_score(song: Entry) -> float:
        return paper(count_phrases([song], [predictions.notes[song.id]])).f_score

    ranked = sorted(readable or songs, key=f_score)
    return ranked[len(ranked) // 2]


def segmentation_figure(song: Entry, predictions: PredictedStarts, corpus: str) -> Figure:
    onset = song.piece.onset
    marks = {REFERENCE: onset[reference_notes(song)], PREDICTED: onset[predictions.notes[song.id]]}
    figure = Figure((10, 3.2), layout="constrained")
    axes = figure.subplots()
    _notation(axes, song, marks)
    for colour, label in ((REFERENCE, "Essen's phrases"), (PREDICTED, "Ensemble-Multi-Temp")):
        axes.plot([], [], color=colour, linewidth=3, label=label)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    axes.set_title(f"{song.id} ({corpus}, test split)")
    return figure


def loss_figure(song: Entry, curve: Curve, settings: Mapping[str, float], corpus: str) -> Figure:
    figure = Figure((10, 9), layout="constrained")
    notation, roll, normalized, raw = figure.subplots(4, height_ratios=(3, 2, 2, 2))
    figure.suptitle(f"{song.id} ({corpus}, test split). Red lines are Essen's phrases.")
    piece, notes = song.piece, reference_notes(song)
    _notation(notation, song, {PREDICTED: piece.onset[notes]})
    notation.set_title("(a) Notation", loc="left")

    frames = np.interp(
        piece.onset + piece.duration,
        np.append(piece.onset, piece.end),
        np.append(curve.note_frames, len(curve.loss)),
    )
    roll.barh(piece.pitch, frames - curve.note_frames, left=curve.note_frames, edgecolor="white")
    roll.set(ylabel="MIDI pitch", ylim=(piece.pitch.min() - 2, piece.pitch.max() + 2))
    normalized.plot(normalize(curve.loss, settings["a"], settings["b"]))
    raw.plot(curve.loss)
    normalized.set(ylabel="nats")
    raw.set(xlabel="frame", ylabel="nats")
    titles = ("(b) Piano roll", "(c) Single-Temp's loss after Eq. 2", "(d) Single-Temp's loss")
    for axes, title in zip((roll, normalized, raw), titles, strict=True):
        axes.set_title(title, loc="left")
        axes.set_xlim(0, len(curve.loss))
        for frame in curve.note_frames[notes]:
            axes.axvline(frame, color=PREDICTED, linewidth=1, zorder=0)
    return figure


def length_figure(songs: Sequence[Entry], predictions: PredictedStarts, corpus: str) -> Figure:
    counts = count_phrases(songs, [predictions.notes[song.id] for song in songs])
    lengths = np.array([len(song.piece) for song in songs])
    bins = np.minimum(lengths // _NOTES_PER_BIN * _NOTES_PER_BIN, _LAST_BIN)
    starts, sizes = np.unique(bins, return_counts=True)
    scores = [paper(counts[bins == start]) for start in starts]
    figure = Figure((9, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.plot(starts, [score.precision for score in scores], "o-", label="precision")
    axes.plot(starts, [score.recall for score in scores], "s-", label="recall")
    labels = [
        f"{start}{'+' if start == _LAST_BIN else f'-{start + _NOTES_PER_BIN - 1}'}\n({size})"
        for start, size in zip(starts, sizes, strict=True)
    ]
    axes.set_xticks(starts, labels)
    axes.set(xlabel="notes in the song (number of songs)", ylabel="percent", ylim=(0, 100))
    axes.set_title(f"Single-Temp without Bars, Pause ({corpus}, test split, paper convention)")
    axes.legend(frameon=False)
    return figure


def _notation(axes: Axes, song: Entry, marks: Mapping[str, Floats]) -> None:
    axes.imshow(engrave_image(song.piece, marks))
    axes.set_axis_off()
