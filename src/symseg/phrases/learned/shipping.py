"""The recipe for the models that ship in the package.

Its pieces and lessons would fill over a gigabyte, so they wait in scratch files.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from symseg.core.choices import LINE, TEXTURE
from symseg.core.spool import Spool
from symseg.corpora.entry import Entry
from symseg.corpora.prepared import as_seen
from symseg.phrases.learned import design
from symseg.phrases.learned.calibration import Trial, calibrated
from symseg.phrases.learned.learning import (
    LINE_SCHEDULE,
    PUPIL_NOISE,
    labelled_trial,
    learn_anew,
    lessons_of,
    rule_trials,
    taught_lessons,
)
from symseg.phrases.learned.model import PhraseModel
from symseg.phrases.learned.training import PhraseLesson, Pool, Schedule

# The share of each tradition among the batches of the network for lines.
SHARES = {"european": 0.36, "chinese": 0.15, "pop": 0.33, "jazz": 0.16}
CLASSICAL = "classical"
_TRADITIONS = {"lakh_lines": "pop", "weimar": "jazz", "classical": CLASSICAL}
_log = logging.getLogger(__name__)


class PhraseRecipe(NamedTuple):
    line: Schedule = LINE_SCHEDULE._replace(steps=3600, batches=2, units=1500)
    texture: Schedule = Schedule(600, 0.2, batches=3)
    pupil: Schedule = Schedule(600, PUPIL_NOISE, batches=2, units=1500)

    def changed(self, seed: int, share_of_steps: float = 1.0) -> "PhraseRecipe":
        steps = [max(round(schedule.steps * share_of_steps), 1) for schedule in self]
        return PhraseRecipe(
            *(s._replace(seed=seed, steps=n) for s, n in zip(self, steps, strict=True))
        )


@dataclass
class Tradition:
    """Its pieces as methods hear them, each tune once."""

    train: Spool[Entry] = field(default_factory=Spool)
    validation: Spool[Entry] = field(default_factory=Spool)


class Course(NamedTuple):
    """What a network learns from one tradition, and what it is then calibrated on."""

    lessons: Sequence[PhraseLesson]
    trials: Sequence[Trial]


def tradition_of(corpus: str, entry: Entry) -> str:
    return _TRADITIONS.get(corpus, "chinese" if entry.group == "chinese" else "european")


def gather_traditions(corpora: Mapping[str, Iterable[Entry]]) -> dict[str, Tradition]:
    """Of Essen's ABC edition, only the groups that the kern edition before it lacks."""
    traditions: dict[str, Tradition] = defaultdict(Tradition)
    first_with: dict[str, str] = {}
    for corpus, entries in corpora.items():
        for entry in distinct_songs(entries):
            if entry.group and first_with.setdefault(entry.group, corpus) != corpus:
                continue
            name = tradition_of(corpus, entry)
            given = replace(entry, style=TEXTURE if name == CLASSICAL else LINE)
            seen = as_seen(given, "phrases", textures=name == CLASSICAL)
            getattr(traditions[name], entry.split).append(seen)
    _log.info("Training pieces: %s", {name: len(own.train) for name, own in traditions.items()})
    return dict(traditions)


def distinct_songs(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Each tune once in each split."""
    met = set()
    for entry in entries:
        if (tune := (entry.split, hash(np.diff(entry.piece.pitch).tobytes()))) not in met:
            met.add(tune)
            yield entry


def labelled_courses(traditions: Mapping[str, Tradition]) -> dict[str, Course]:
    return {
        name: Course(
            Spool(lessons_of(own.train, design.TEXTURE if name == CLASSICAL else design.LINE)),
            Spool(map(labelled_trial, own.validation)),
        )
        for name, own in traditions.items()
    }


def taught_courses(traditions: Mapping[str, Tradition]) -> dict[str, Course]:
    """From the rules of thumb, which are for lines. Labels only calibrate the confidence."""
    return {
        name: Course(
            Spool(taught_lessons(rule_trials(Spool(e.piece for e in own.train)), design.SMALL)),
            Spool(map(labelled_trial, own.validation)),
        )
        for name, own in traditions.items()
        if name != CLASSICAL
    }


def train_supervised(courses: Mapping[str, Course], recipe: PhraseRecipe) -> PhraseModel:
    """A tradition may be left out of the `courses`."""
    model = _train_lines(courses, design.LINE, recipe.line)
    if CLASSICAL not in courses:
        return model
    lessons, trials = courses[CLASSICAL]
    texture = learn_anew(TEXTURE, design.TEXTURE, [Pool(lessons)], recipe.texture)
    return replace(model, texture=calibrated(texture, [trials]))


def train_unsupervised(courses: Mapping[str, Course], recipe: PhraseRecipe) -> PhraseModel:
    return _train_lines(courses, design.SMALL, recipe.pupil)


def _train_lines(
    courses: Mapping[str, Course], shape: design.Design, schedule: Schedule
) -> PhraseModel:
    names = [name for name in SHARES if name in courses]
    pools = [Pool(courses[name].lessons, SHARES[name]) for name in names]
    line = learn_anew(LINE, shape, pools, schedule)
    return PhraseModel(calibrated(line, [courses[name].trials for name in names]))
