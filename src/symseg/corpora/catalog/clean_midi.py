"""The part of Lakh whose files are named by artist and title."""

from symseg.corpora import lakh
from symseg.corpora.corpus import Corpus

CORPUS = Corpus(
    title="Clean MIDI",
    about="Lakh MIDI files, mostly pop and rock, without labels.",
    read=lambda request: lakh.read_filtered(request.archives["clean_midi"], request),
    tasks={"sections": None},
    archives={"clean_midi": lakh.CLEAN_MIDI},
    settings=lakh.FILTER_SETTINGS,
    size=lakh.CLEAN_MIDI_FILES,
    is_parallel=True,
)
