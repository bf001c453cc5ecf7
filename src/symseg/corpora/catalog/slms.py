"""The Segmented Lakh MIDI Subset: its loose split and its markers, by each file's md5."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from symseg.corpora import lakh
from symseg.corpora.archives import Archive, github_archive, read_members
from symseg.corpora.corpus import FORM, Corpus, Protocol, Published, Request
from symseg.corpora.entry import Entry, LeftOut
from symseg.corpora.named_starts import marked_sections

_MARKERS = "v1.0.0/markers_qn - 7802 files.json"
_SPLIT = "v1.0.0/SLMS loose (train val test split) - 6134 files.json"
_SPLIT_NAMES = {"train": "train", "val": "validation", "test": "test"}
_PAPER = "quoted from Eldeeb and Malandro 2025: the whole SLMS test split"


def parts_by_digest(archive: Path) -> dict[str, str]:
    """Each file's group and split, such as non_tubb_val."""
    parts = json.loads(dict(read_members(archive, [_SPLIT]))[_SPLIT])
    return {digest: part for part, digests in parts.items() for digest in digests}


def read(request: Request) -> Iterator[Entry | LeftOut]:
    markers = json.loads(dict(read_members(request.archives["slms"], [_MARKERS]))[_MARKERS])
    part_of = parts_by_digest(request.archives["slms"])
    sources = lakh.midi_sources(request.archives["lmd_full"], part_of)
    # The protocol has no filter by meter.
    for item in lakh.judge_files(sources, None, request.settings.get("timeout"), request.workers):
        if isinstance(item, Entry):
            digest = PurePosixPath(item.id).stem
            group, _, split = part_of[digest].rpartition("_")
            item = replace(_marked(item, markers[digest]), split=_SPLIT_NAMES[split], group=group)
        yield item


def _marked(entry: Entry, markers: list[tuple[float, str]]) -> Entry:
    name_at = {round(quarter, 4): name for quarter, name in sorted(markers)}
    found = marked_sections(entry.piece, name_at)
    return replace(entry, reference=found.quarters, reference_labels=found.labels, level="coarse")


CORPUS = Corpus(
    title="SLMS",
    about="Lakh MIDI files with their sequencers' section markers: one sequencer's 19th-century "
    "songs (tubb), and mostly pop and rock (non_tubb).",
    read=read,
    # Its markers weren't checked near either end of a file.
    tasks={"sections": Protocol(("exact", "one_bar"), 64.0, FORM, known_names_only=True)},
    archives={
        "slms": github_archive(
            "slms-annotations.tar.gz",
            "m-malandro/SLMS",
            "ff5029cfadf7fa59669e3ee11a50b62d47c98f4f",
            "ac08e9617e8ca823f63cd168b8163bf310adcebd014236a6c0d1da3354781382",
            _MARKERS,
            _SPLIT,
        ),
        "lmd_full": Archive(
            "lmd_full.tar.gz",
            "http://hog.ee.columbia.edu/craffel/lmd/lmd_full.tar.gz",
            "6fcfe2ac49ca08f3f214cec86ab138d4fc4dabcd7f27f491a838dae6db45a12b",
        ),
    },
    settings={"timeout": "sections.timeout"},
    size=6134,
    is_parallel=True,
    published=tuple(
        Published("sections", method, "exact", f_score, _PAPER, group, labels, files)
        for method, labels, scores in (
            ("CBM on rendered audio", "none", (37.2, 54.4)),
            ("ensemble of four CNNs", "training", (85.6, 71.6)),
        )
        for group, files, f_score in zip(("tubb", "non_tubb"), (236, 193), scores, strict=True)
    ),
)
