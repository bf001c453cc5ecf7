from symseg.workflow.job import log_to
from symseg.core.tables import write_table
from symseg.corpora.census import Census
from symseg.corpora.store import read_corpus
from symseg.evaluation.predictions import read_predictions
from symseg.studies.sections.leaderboard import form_rows

log_to(snakemake.log[0])
inputs = snakemake.input
runs = dict(zip(snakemake.params.methods, map(read_predictions, inputs.boundaries), strict=True))
census = Census.read(inputs.census)
rows = form_rows(read_corpus(inputs.corpus, ["test"]), runs, census.protocol)
write_table(snakemake.output[0], census.stamp(rows))
