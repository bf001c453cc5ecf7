from symseg.core.tables import write_table
from symseg.corpora.lakh import Census
from symseg.corpora.shards import read_shards
from symseg.evaluation.bar_scoring import margin_of
from symseg.evaluation.predictions import read_predictions
from symseg.methods import load_method
from symseg.studies.sections.leaderboard import PUBLISHED_ON_SLMS, Tally, leaderboard_rows
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
inputs, methods = snakemake.input, snakemake.params.methods
census = Census.read(inputs.census)
runs = dict(zip(methods, map(read_predictions, inputs.boundaries), strict=True))
tally = Tally(read_shards(inputs.shards), runs, margin_of(census.corpus))
label_use = {method: load_method("sections", method).LABELS for method in methods}
rows = census.stamp(leaderboard_rows(tally, label_use))
if census.corpus == "slms":
    rows += [{"corpus": "slms"} | row for row in PUBLISHED_ON_SLMS]
write_table(snakemake.output[0], rows)
