"""The Essen Folksong Collection in the paper's own edition."""

from collections.abc import Iterator

from symseg.corpora import essen
from symseg.corpora.archives import github_archive
from symseg.corpora.corpus import Corpus, Protocol, Published, Request
from symseg.corpora.entry import Entry, LeftOut

_PAPER = "quoted from Bassan, Adi and Rosenschein 2022, on a split of their own"


def read(request: Request) -> Iterator[Entry | LeftOut]:
    songs = essen.kern_sources(request.archives["essen"])
    return essen.read_edition("kern", songs, request.settings.get("size"))


CORPUS = Corpus(
    title="Essen, kern edition",
    about="European and Chinese folk songs, with the phrases that their encoders marked.",
    read=read,
    tasks={"phrases": Protocol(("paper", "strict"))},
    archives={
        "essen": github_archive(
            "essen-folksong-collection.tar.gz",
            "ccarh/essen-folksong-collection",
            "2d0ca75e87dc7a725556c8090e3681c1fa3a0452",
            "3465f10b73976daa9b9edc2a565d3f44172ae1052768735d9c03b2f71eb220ef",
            "*.krn",
        )
    },
    settings={"size": "phrases.max_songs"},
    main_group=essen.MAIN_GROUP,
    published=(Published("phrases", "Ensemble-Multi-Temp", "paper", 77.0, _PAPER, "essen"),),
)
