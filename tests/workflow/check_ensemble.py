"""Run in a finished project: the bundled ensemble must give the boundaries of the tables."""

from pathlib import Path

import symseg
from symseg.corpora.store import read_corpus
from symseg.methods import Options, build_segmenter
from symseg.studies.paper.predictions import read_predictions

work = Path("results/work/essen_kern")
expected = read_predictions(work / "predictions" / "ensemble.json").notes
songs = [song for song in read_corpus(work / "songs.parquet") if song.id in expected]
options = Options(model=Path("results/models/ensemble.safetensors"))
found = build_segmenter("phrases", "ensemble", options)([song.piece for song in songs])
assert songs
for song, segmentation in zip(songs, found, strict=True):
    assert song.piece.note_at(segmentation.quarters).tolist() == expected[song.id].tolist()

# By now torch has started its threads, which a forked worker would wait on for ever.
Path("tune.abc").write_text("X:1\nM:4/4\nK:C\n" + "C2D2E2F2|G4G4|A2A2A2A2|G6z2|" * 4)
choice = {"method": "ensemble", "model": options.model}
(answer,) = symseg.segment_files("phrases", "tune.abc", **choice)
assert answer == symseg.find_phrases("tune.abc", **choice).outline()
print("same boundaries")
