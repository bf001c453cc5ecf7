"""CPU time to segment the kern edition, beside the time that music21 takes to parse it.

    OMP_NUM_THREADS=1 python benchmarks/phrase_speed.py essen-folksong-collection.tar.gz

The contenders take turns on blocks of songs, so that a busy machine slows them alike.
"""

import argparse
import contextlib
import io
import time
from collections import Counter

from music21 import converter

from symseg.corpora.essen import MAIN_GROUP, kern_sources, read_sources
from symseg.methods import build_segmenter

BLOCK = 1600


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kern_archive")
    parser.add_argument("--every", type=int, default=1, help="take every nth song")
    arguments = parser.parse_args()
    sources = [song for song in kern_sources(arguments.kern_archive) if song.group == MAIN_GROUP]
    sources = sources[:: arguments.every]
    segmenters = {name: build_segmenter("phrases", name) for name in ("unsupervised", "supervised")}
    seconds: Counter[str] = Counter()

    @contextlib.contextmanager
    def timed(name):
        began = time.process_time()
        yield
        seconds[name] += time.process_time() - began

    for first in range(0, len(sources), BLOCK):
        block = sources[first : first + BLOCK]
        with timed("symseg, reading"):
            pieces = [entry.piece for entry in read_sources("kern", block)[0]]
        for name, segment in segmenters.items():
            segment(pieces[:1])  # loads the compiled kernels
            with timed(name):
                segment(pieces)
        with timed("music21, parsing"), contextlib.redirect_stderr(io.StringIO()):
            for source in block:
                converter.parseData(source.text, format="humdrum")

    print(f"{len(sources)} songs")
    for name, total in seconds.items():
        share = total / seconds["music21, parsing"]
        print(f"{name:18} {1000 * total / len(sources):6.2f} ms a song, {share:.3f} of music21")


if __name__ == "__main__":
    main()
