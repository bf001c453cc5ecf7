from collections import defaultdict

import numpy as np

from symseg.workflow.job import log_to
from symseg.core.errors import SymsegError
from symseg.corpora.census import Census
from symseg.corpora.store import read_corpus
from symseg.evaluation.conventions import CONVENTIONS, Comparison
from symseg.evaluation.metrics import strict
from symseg.evaluation.predictions import read_predictions
from symseg.results.figure_style import save_figure
from symseg.studies.sections.song_plot import plot_song

log_to(snakemake.log[0])
inputs = snakemake.input
census = Census.read(inputs.census)
runs = dict(zip(snakemake.params.methods, map(read_predictions, inputs.boundaries), strict=True))
ranked = defaultdict(list)
for entry in read_corpus(inputs.corpus):
    if entry.split == "test" and entry.reference is not None:
        found = runs["supervised"][entry.id]
        counts = CONVENTIONS["exact"].counts(
            Comparison(entry.piece, found, entry.levels[entry.level])
        )
        ranked[entry.group].append((strict(np.array([counts])).f_score, entry.id))
if not ranked:
    raise SymsegError(f"the corpus '{census.corpus}' has no labelled test piece to show")

# The median song of the smallest group, which on SLMS is pop and rock: a typical result.
songs = sorted(min((len(songs), group, songs) for group, songs in ranked.items())[2])
name = songs[len(songs) // 2][1]
entry = next(entry for entry in read_corpus(inputs.corpus) if entry.id == name)
found = {method: predictions[name] for method, predictions in reversed(runs.items())}
note = f"Piece: {name}. Corpus: {census.corpus} ({census.title}). Split: test."
save_figure(plot_song(entry.piece, entry.levels[entry.level], found), snakemake.output.song, note)
