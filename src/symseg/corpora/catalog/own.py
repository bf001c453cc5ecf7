"""A user's MIDI files, without labels."""

from symseg.corpora import lakh
from symseg.corpora.corpus import Corpus

CORPUS = Corpus(
    title="your MIDI files",
    about="The MIDI files of sections.own_midi, without labels.",
    read=lambda request: lakh.read_filtered(request.settings["own_midi"], request),
    tasks={"sections": None},
    settings={"own_midi": "sections.own_midi", **lakh.FILTER_SETTINGS},
    paths=("own_midi",),
    is_parallel=True,
)
