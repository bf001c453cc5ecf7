from symseg.core.tables import write_table
from symseg.corpora.lakh import Census
from symseg.corpora.shards import read_shards
from symseg.evaluation.bar_scoring import margin_of
from symseg.evaluation.predictions import read_predictions
from symseg.sections.thesis.change_points import SEARCHES
from symseg.studies.sections.leaderboard import THESIS_TABLE, Tally, thesis_rows
from symseg.studies.thesis.penalty import configured_detector
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
inputs, params = snakemake.input, snakemake.params
census = Census.read(inputs.census)
runs = dict(zip(params.methods, map(read_predictions, inputs.boundaries), strict=True))
tally = Tally(read_shards(inputs.shards), runs, margin_of(census.corpus))
penalties = dict.fromkeys(runs) | {
    search: configured_detector(search, params.detector, inputs.sweep).penalty
    for search in SEARCHES
}
write_table(snakemake.output[0], census.stamp(thesis_rows(tally, penalties)) + THESIS_TABLE)
