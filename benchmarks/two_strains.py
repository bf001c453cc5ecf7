"""How many of music21's fiddle tunes with two repeated strains come out as A and B?

    python benchmarks/two_strains.py

It takes the tunes of `demo`'s validation and test splits, as written and as played without signs.
"""

import tempfile
from pathlib import Path

import symseg
from symseg.corpora.catalog.demo import CORPUS, tunes
from symseg.corpora.corpus import Request
from symseg.corpora.entry import Entry


def main():
    texts = dict(tunes())
    chosen = [
        entry
        for entry in CORPUS.read(Request("sections", {}, {"size": None, "meters": None}))
        if isinstance(entry, Entry) and entry.split != "train"
        if entry.reference_labels == (*"AABB",)
    ]
    written = played = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tune.abc")
        for entry in chosen:
            path.write_text(texts[entry.id], encoding="utf-8")
            written += [x.start.label for x in symseg.find_sections(path).segments] == ["A", "B"]
            played += symseg.find_sections(entry.piece).form == "AABB"
    print(f"{len(chosen)} tunes: A and B as written in {written / len(chosen):.1%},", end=" ")
    print(f"AABB without signs in {played / len(chosen):.1%}")


if __name__ == "__main__":
    main()
