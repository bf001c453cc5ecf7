from symseg.workflow.job import log_to
from symseg.core.tables import write_table
from symseg.corpora.census import Census
from symseg.evaluation.leaderboard import corpus_scores

log_to(snakemake.log[0])
inputs = snakemake.input
runs = dict(zip(snakemake.params.runs, inputs.predictions, strict=True))
rows = corpus_scores(snakemake.wildcards.task, Census.read(inputs.census), inputs.corpus, runs)
write_table(snakemake.output[0], rows)
