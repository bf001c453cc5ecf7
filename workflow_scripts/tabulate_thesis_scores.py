from symseg.workflow.job import log_to
from symseg.core.tables import write_table
from symseg.corpora.census import Census
from symseg.corpora.store import read_corpus
from symseg.evaluation.predictions import read_predictions
from symseg.evaluation.tally import Tally
from symseg.sections.thesis.change_points import SEARCHES
from symseg.studies.sections.leaderboard import THESIS_TABLE, thesis_rows
from symseg.studies.thesis.penalty import configured_detector

log_to(snakemake.log[0])
inputs, params = snakemake.input, snakemake.params
census = Census.read(inputs.census)
runs = dict(zip(params.methods, map(read_predictions, inputs.boundaries), strict=True))
tally = Tally(read_corpus(inputs.corpus), runs, census.protocol)
penalties = dict.fromkeys(runs) | {
    search: configured_detector(search, params.detector, inputs.sweep).penalty
    for search in SEARCHES
}
write_table(snakemake.output[0], census.stamp(thesis_rows(tally, penalties)) + THESIS_TABLE)
