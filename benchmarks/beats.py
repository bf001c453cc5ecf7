"""Score the beat tracker and the judging of grids, and choose the decoder's costs.

    python benchmarks/beats.py WORK tracker     beat and downbeat F on ASAP and POP909
    python benchmarks/beats.py WORK costs       the values for `Costs`, always from validation
    python benchmarks/beats.py WORK grids       how often a grid is replaced, and sections' F
    python benchmarks/beats.py WORK agreement --asap asap.tar.gz

WORK is the workflow's results/work, after a run with config/benchmark.yaml. `agreement` compares
the sections of each ASAP performance with those of its score.
"""

import argparse
import csv
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from symseg.core.text import decode
from symseg.corpora.archives import read_members
from symseg.corpora.corpus import load_corpus
from symseg.corpora.entry import Entry
from symseg.corpora.store import read_corpus
from symseg.evaluation import metrics
from symseg.evaluation.conventions import CONVENTIONS, Comparison
from symseg.formats.midi.reader import read_midi
from symseg.methods import Segmenter, build_segmenter
from symseg.piece import Floats
from symseg.prepare.grid.decoding import Costs
from symseg.prepare.grid.frames import Sounds
from symseg.prepare.grid.pulse import as_segmentation
from symseg.prepare.grid.retiming import along, quarters_at
from symseg.prepare.grid.tracker import Tracking
from symseg.prepare.tasks import view_for
from symseg.prepare.view import FILE_GRID, View
from symseg.segmentation import Segmentation

BEAT_CORPORA = ("asap", "pop909")
CHOICES = {
    "beat_bonus": (0.0, 0.5, 1.0, 2.0),
    "period": (0.0, 0.25, 0.5, 1.0),
    "usual_period": (0.0, 0.25, 0.5, 1.0),
    "tempo_change": (4.0, 6.0, 9.0, 14.0),
    # Cheaper changes find a few more downbeats, but uneven bars give worse sections.
    "meter": (0.1, 0.2, 0.5, 1.0),
    "meter_change": (16.0, 32.0),
    "short_bar": (16.0, 32.0),
}


def entries(args: argparse.Namespace, task: str, corpus: str) -> list[Entry]:
    return list(read_corpus(args.work / task / corpus / "corpus.parquet", [args.split]))


def f_score(convention: str, comparisons: Iterable[Comparison]) -> float:
    rule = CONVENTIONS[convention]
    return round(float(rule.average(np.array(list(map(rule.counts, comparisons))))[2]), 1)


def beat_scores(heard: list[tuple[Entry, Tracking]], costs: Costs) -> list[float]:
    comparisons = []
    for entry, tracking in heard:
        pulse = tracking.pulse(costs)
        found = as_segmentation(quarters_at(entry.piece, pulse.seconds), pulse.numbers)
        comparisons.append(Comparison(entry.piece, found, entry.levels[entry.level]))
    return [f_score(convention, comparisons) for convention in ("beat", "downbeat")]


def hear(args: argparse.Namespace, corpus: str) -> list[tuple[Entry, Tracking]]:
    return [(entry, Tracking(Sounds.of(entry.piece))) for entry in entries(args, "beats", corpus)]


def tracker(args: argparse.Namespace) -> None:
    for corpus in BEAT_CORPORA:
        began = time.process_time()
        heard = hear(args, corpus)
        beat, downbeat = beat_scores(heard, Costs())
        minutes = sum(Sounds.of(entry.piece).onset[-1] for entry, _ in heard) / 60
        pace = 5 * (time.process_time() - began) / minutes
        print(f"{corpus}: {len(heard)} pieces, {beat=}, {downbeat=}, {pace:.2f} s for 5 minutes")


def costs(args: argparse.Namespace) -> None:
    """One cost at a time, twice over, for the best sum of the four scores."""
    args.split = "validation"
    corpora = [hear(args, corpus) for corpus in BEAT_CORPORA]
    best = Costs(**{name: values[len(values) // 2] for name, values in CHOICES.items()})
    scores: dict[Costs, list[float]] = {}
    for name in [*CHOICES] * 2:
        options = [best._replace(**{name: value}) for value in CHOICES[name]]
        for option in set(options) - set(scores):
            scores[option] = [score for heard in corpora for score in beat_scores(heard, option)]
        best = max(options, key=lambda option: sum(scores[option]))
    print(best, scores[best])


def sections_in(view: View, segment: Segmenter) -> Floats:
    return view.to_file(segment([view.piece])[0].quarters)


def grids(args: argparse.Namespace) -> None:
    segment = build_segmenter("sections", "supervised")
    for corpus in ("slms", "pop909", "pop909_files"):
        protocol = load_corpus(corpus).tasks["sections"]
        assert protocol
        pieces = entries(args, "sections", corpus)
        for group in sorted({entry.group for entry in pieces}):
            chosen: Counter[str] = Counter()
            comparisons: dict[str | None, list[Comparison]] = {FILE_GRID: [], None: []}
            for entry in (entry for entry in pieces if entry.group == group):
                for grid, compared in comparisons.items():
                    view = view_for("sections", entry.piece, played=True, grid=grid)
                    found, wanted = (
                        Segmentation(sections_in(view, segment)),
                        entry.levels[entry.level],
                    )
                    compared.append(Comparison(entry.piece, found, wanted, margin=protocol.margin))
                chosen[view.grid] += 1
            name = protocol.conventions[0]
            trusted, judged = (f_score(name, compared) for compared in comparisons.values())
            print(f"{corpus} {group}: {dict(chosen)}; {name} F {trusted=}, {judged=}")


def agreement(args: argparse.Namespace) -> None:
    """ASAP's annotations pair each beat of a performance with that of its score's MIDI file."""
    files = dict(read_members(args.asap, ("metadata.csv", "*/midi_score*", "*_annotations.txt")))
    table = csv.DictReader(decode(files["metadata.csv"]).splitlines())
    rows = {row["midi_performance"]: row for row in table}
    segment = build_segmenter("sections", "supervised")

    def beats(name: str) -> Floats:
        return np.array([float(line.split()[0]) for line in decode(files[name]).splitlines()])

    found: dict[str | None, list[Floats]] = {FILE_GRID: [], None: []}
    wanted = []
    for entry in entries(args, "beats", "asap"):
        row = rows[entry.id]
        played, written = (
            beats(row["performance_annotations"]),
            beats(row["midi_score_annotations"]),
        )
        if len(played) != len(written):
            continue
        score = read_midi(files[row["midi_score"]])
        starts = score.seconds_at(sections_in(View.whole(score), segment))
        wanted.append(along(starts, written, played))
        for grid, answers in found.items():
            view = view_for("sections", entry.piece, played=True, grid=grid)
            answers.append(entry.piece.seconds_at(sections_in(view, segment)))
    trusted, judged = (
        round(float(metrics.strict(metrics.count_songs(answers, wanted, 3.0))[2]), 1)
        for answers in found.values()
    )
    print(f"{len(wanted)} performances; pooled F within 3 s: {trusted=}, {judged=}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (tracker, costs, grids, agreement)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--split", default="test")
    parser.add_argument("--asap", type=Path)
    arguments = parser.parse_args()
    parts[arguments.part](arguments)
