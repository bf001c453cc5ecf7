from symseg.studies.phrases.leaderboard import leaderboard
from symseg.studies.phrases.scoring import labelled_songs, write_scores
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
inputs, params = snakemake.input, snakemake.params
rows = leaderboard(labelled_songs(inputs.songs, params.split), dict(inputs.items()))
write_scores(snakemake.output[0], rows, params.corpus, params.split or "all")
