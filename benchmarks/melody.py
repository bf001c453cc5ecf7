"""Score the melody finder: its choice of a track, and how it follows a melody that moves.

Usage: python benchmarks/melody.py results/work clean_midi.tar.gz [--seeds 1 2] [--scores FOLDER]

`results/work` holds the corpora that the rule train_melody_finder builds. The shipped network is
scored first, and then one that is trained afresh for each seed. Names and lyrics are hidden unless
a line says otherwise. `--scores` adds songs with lyrics, and piano music in two staves.
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from symseg.corpora.anonymous import without_names
from symseg.corpora.known_melodies import known_melodies, training_examples
from symseg.corpora.store import read_corpus
from symseg.formats.documents import find_documents, read_document
from symseg.formats.lyrics import Syllable
from symseg.prepare.melody.choice import pitched_tracks
from symseg.prepare.melody.cues import Lines
from symseg.prepare.melody.examples import DOUBLES, KnownMelody, handed_over, track_choice
from symseg.prepare.melody.network import load_network
from symseg.prepare.melody.route import Route, find_route, notes_along
from symseg.prepare.melody.sung import is_near
from symseg.prepare.melody.training import train_finder
from symseg.prepare.view import View

MOVES = 0.05  # the share of its syllables that a moving melody has in other tracks


def score_examples(paths):
    """The part with most syllables or, without any, the highest."""
    for document in find_documents(paths):
        reading = read_document(document)
        piece, sung = without_names(reading.piece), [word.track for word in reading.lyrics()]
        if sung:
            yield KnownMelody("songs in scores", piece, int(np.bincount(sung).argmax()), None)
        else:
            top = max(pitched_tracks(piece), key=lambda t: piece.pitch[piece.track == t].mean())
            yield KnownMelody("scores without words", piece, top, None)


def report_tracks(examples, network):
    rows = defaultdict(list)
    for example in examples:
        began = time.process_time()
        route = find_route(View.whole(example.piece), network=network)
        seconds, tracks = time.process_time() - began, pitched_tracks(example.piece)
        right = track_choice(Lines(example.piece, tracks), tracks.index(example.track)).right
        fit = right[tracks.index(route.track)]
        rows[example.kind].append((fit == 1, fit >= DOUBLES, bool(route.turns), seconds))
    for kind, found in rows.items():
        strict, lenient, left, _ = np.mean(found, axis=0)
        print(
            f"  {kind}, {len(found)}: {strict:.1%} right, {lenient:.1%} with doubles, "
            f"{left:.1%} with turns, median {1000 * np.median(found, axis=0)[3]:.1f} ms"
        )


def with_lyrics(example):
    words = [Syllable(quarter, "la") for quarter in example.syllables]
    return View.whole(example.piece, lyrics=lambda: words)


def coverage(example, route):
    """The share of syllables that have a note, the reverse, and whether the melody moved."""
    onsets = example.piece.onset[notes_along(View.whole(example.piece), route)]
    sung = example.syllables
    return is_near(sung, onsets).mean(), is_near(onsets, sung).mean(), bool(route.turns)


def report_turns(title, examples, network):
    rows = []
    for example in examples:
        hidden = find_route(View.whole(example.piece), network=network)
        shown = find_route(with_lyrics(example), network=network)
        routes = Route(example.track), Route(hidden.track), hidden, shown
        rows.append([coverage(example, route) for route in routes])
    rows = np.array(rows)
    moves = rows[:, 3, 0] >= rows[:, 0, 0] + MOVES
    for name, chosen in (("move", rows[moves]), ("stay", rows[~moves])):
        print(f"  {title}, {len(chosen)} that {name}: syllables with a note, the reverse, turns")
        ways = ("one track", "followed", "followed with lyrics")
        for way, shares in zip(ways, chosen.mean(axis=0)[1:], strict=True):
            print(f"    {way}:", *(f"{share:.1%}" for share in shares))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--split", default="test", choices=["validation", "test"])
    parser.add_argument("--seeds", type=int, nargs="*", default=[])
    parser.add_argument("--scores", nargs="*", default=[])
    args = parser.parse_args()
    lakh_lines = args.work / "phrases/lakh_lines/corpus.parquet"
    known = known_melodies(args.archive, args.work / "sections/pop909/corpus.parquet")
    held_out = [example for entry, example in known if entry.split == args.split]
    karaoke = [example for example in held_out if example.kind == "karaoke"]
    held_out += score_examples(args.scores) if args.scores else []
    for entry in read_corpus(lakh_lines, [args.split]):
        held_out.append(KnownMelody("lakh_lines", entry.piece, entry.melody_track, None))
    random = np.random.default_rng(0)
    made_up = [handed_over(example, random) for example in karaoke]
    examples = training_examples(known, lakh_lines) if args.seeds else []
    for seed in [None, *args.seeds]:
        print("shipped" if seed is None else f"seed {seed}")
        network = load_network() if seed is None else train_finder(examples, seed)
        report_tracks(held_out, network)
        report_turns("real files", karaoke, network)
        report_turns("files with lines moved to a new track", made_up, network)


if __name__ == "__main__":
    main()
