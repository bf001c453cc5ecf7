"""The Essen Folksong Collection in the edition that ships inside music21."""

from collections.abc import Iterator

from symseg.corpora import essen
from symseg.corpora.corpus import Corpus, Protocol, Request
from symseg.corpora.entry import Entry, LeftOut


def read(request: Request) -> Iterator[Entry | LeftOut]:
    return essen.read_edition("abc", essen.abc_sources(), request.settings.get("size"))


CORPUS = Corpus(
    title="Essen, ABC edition",
    about="European and Chinese folk songs from music21, in which each line is a phrase.",
    read=read,
    tasks={"phrases": Protocol(("paper", "strict"))},
    settings={"size": "phrases.max_songs"},
    packages=("music21",),
    main_group=essen.MAIN_GROUP,
)
