"""LMD-matched, the thesis's own corpus."""

from symseg.corpora import lakh
from symseg.corpora.archives import Archive
from symseg.corpora.corpus import Corpus

CORPUS = Corpus(
    title="LMD-matched",
    about="The Lakh MIDI files that match the Million Song Dataset, without labels.",
    read=lambda request: lakh.read_filtered(request.archives["lmd_matched"], request),
    tasks={"sections": None},
    archives={
        "lmd_matched": Archive(
            "lmd_matched.tar.gz",
            "http://hog.ee.columbia.edu/craffel/lmd/lmd_matched.tar.gz",
            "621ff830aed771f469e5bfa13dc12a33c6ed69090adeda63d0b5c47783af0191",
        )
    },
    settings=lakh.FILTER_SETTINGS,
    size=116_189,
    is_parallel=True,
)
