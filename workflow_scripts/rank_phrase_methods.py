from pathlib import Path

from symseg.workflow.job import log_to
from symseg.corpora.census import Census
from symseg.corpora.store import read_corpus
from symseg.evaluation.leaderboard import model_name
from symseg.evaluation.predictions import read_predictions
from symseg.studies.phrases.leaderboard import leaderboard
from symseg.studies.phrases.scoring import write_scores

log_to(snakemake.log[0])
inputs, census = snakemake.input, Census.read(snakemake.input.census)
split, runs, models, milliseconds = census.scored_split, {}, {}, {}
for (method, model), path, time in zip(
    snakemake.params.runs, inputs.predictions, inputs.times, strict=True
):
    # Without a test split, only the shipped models haven't seen the pieces.
    if method not in runs and (split == "test" or model != census.corpus):
        runs[method] = read_predictions(path)
        models[method] = model_name("phrases", method, model)
        milliseconds[method] = 1000 * float(Path(time).read_text())
songs = (s for s in read_corpus(inputs.corpus, [split]) if census.main_group in (None, s.group))
rows = (row | {"model": models[row["method"]]} for row in leaderboard(songs, runs, milliseconds))
write_scores(snakemake.output[0], rows, snakemake.params.corpus, split)
