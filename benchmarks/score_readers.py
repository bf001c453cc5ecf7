"""Compare our readers with music21 on polyphonic scores: same notes, and how much faster.

Usage: python benchmarks/score_readers.py [PATH...] [--every N]

Without paths it takes the MusicXML and kern files of music21's corpus. A note agrees if its pitch
and onset do. Each file that differs is printed with the first note of each side that the other
lacks, as (onset, pitch).
"""

import argparse
import time
import warnings
from collections import Counter

from music21 import converter

from symseg.core.errors import SymsegError
from symseg.corpora.essen import abc_folder
from symseg.formats.documents import find_documents, read_document
from symseg.formats.music21_stream import read_stream


def notes_of(piece):
    pitched = [not piece.tracks[track].is_drum for track in piece.track]
    return set(
        zip(piece.onset[pitched].round(3).tolist(), piece.pitch[pitched].tolist(), strict=True)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", default=[abc_folder().parent])
    parser.add_argument("--every", type=int, default=1, help="take every n-th file")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    scores = [d for d in find_documents(args.paths) if d.format in ("musicxml", "kern")]
    totals = {"musicxml": Counter(), "kern": Counter()}
    for document in scores[:: args.every]:
        try:
            start = time.process_time()
            ours = notes_of(read_document(document).piece)
            middle = time.process_time()
            score = converter.parseFile(document.name, forceSource=True, storePickle=False)
            seconds = {"ours": middle - start, "music21": time.process_time() - middle}
            theirs = notes_of(read_stream(score).piece)
        except Exception as error:  # music21 raises errors of many kinds
            who = "refused" if isinstance(error, SymsegError) else "music21 fails"
            print(f"{document.source.relative}: {who}: {error}")
            continue
        totals[document.format].update(seconds, files=1, same=ours == theirs)
        if ours != theirs:
            firsts = [min(only, default=None) for only in (ours - theirs, theirs - ours)]
            shared = f"{len(ours & theirs)} of {len(ours)} agree"
            print(f"{document.source.relative}: {shared}; ours {firsts[0]}, music21 {firsts[1]}")
    for name, total in totals.items():
        if total:
            speed = total["music21"] / total["ours"]
            print(
                f"{name}: {total['same']} of {total['files']} the same, {speed:.0f} times as fast"
            )


if __name__ == "__main__":
    main()
