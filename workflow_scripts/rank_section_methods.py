from symseg.workflow.job import log_to
from symseg.core.tables import write_table
from symseg.corpora.census import Census
from symseg.corpora.store import read_corpus
from symseg.evaluation.predictions import read_predictions
from symseg.evaluation.tally import Tally
from symseg.methods import load_method
from symseg.studies.sections.leaderboard import leaderboard_rows, quoted_rows

log_to(snakemake.log[0])
inputs, methods = snakemake.input, snakemake.params.methods
census = Census.read(inputs.census)
runs = dict(zip(methods, map(read_predictions, inputs.boundaries), strict=True))
tally = Tally(read_corpus(inputs.corpus), runs, census.protocol)
label_use = {method: load_method("sections", method).LABELS for method in methods}
rows = census.stamp(leaderboard_rows(tally, label_use, census.scored_split))
write_table(snakemake.output[0], [*rows, *quoted_rows(census.corpus)])
