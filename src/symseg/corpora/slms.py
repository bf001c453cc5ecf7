"""The Segmented Lakh MIDI Subset: its loose split and its markers, by each file's md5."""

import json
from pathlib import Path

from symseg.corpora.archives import read_members
from symseg.corpora.lakh import Annotation

_MARKERS = "v1.0.0/markers_qn - 7802 files.json"
_SPLIT = "v1.0.0/SLMS loose (train val test split) - 6134 files.json"
_SPLIT_NAMES = {"train": "train", "val": "validation", "test": "test"}


def read_slms(archive: str | Path) -> dict[str, Annotation]:
    members = {name: json.loads(data) for name, data in read_members(archive, [_MARKERS, _SPLIT])}
    annotations = {}
    for part, digests in members[_SPLIT].items():
        group, _, split = part.rpartition("_")
        for digest in digests:
            annotations[digest] = Annotation(_SPLIT_NAMES[split], group, members[_MARKERS][digest])
    return annotations
