from collections import defaultdict

from symseg.core.errors import SymsegError
from symseg.corpora.lakh import Census
from symseg.corpora.shards import read_shards
from symseg.evaluation.bar_scoring import count_bars
from symseg.evaluation.metrics import strict
from symseg.evaluation.predictions import read_predictions
from symseg.segmentation import Segmentation
from symseg.studies.sections.song_plot import plot_song
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
inputs = snakemake.input
corpus = Census.read(inputs.census).corpus
runs = dict(zip(snakemake.params.methods, map(read_predictions, inputs.boundaries), strict=True))
ranked = defaultdict(list)
for entry in read_shards(inputs.shards):
    if entry.split == "test" and entry.reference is not None:
        counts = count_bars(entry.piece, runs["supervised"][entry.id].quarters, entry.reference, 0)
        ranked[entry.group].append((strict(counts[:1]).f_score, entry.id))
if not ranked:
    raise SymsegError(f"the corpus '{corpus}' has no labelled test piece to show")

# The median song of the smallest group, which on SLMS is pop and rock: a typical result.
songs = sorted(min((len(songs), group, songs) for group, songs in ranked.items())[2])
name = songs[len(songs) // 2][1]
entry = next(entry for entry in read_shards(inputs.shards) if entry.id == name)
rows = {"reference": Segmentation(entry.reference, labels=entry.reference_labels)}
rows |= {method: predictions[name] for method, predictions in reversed(runs.items())}
plot_song(entry.piece, rows, f"{corpus} corpus: {name}").savefig(snakemake.output[0])
