from pathlib import Path

from symseg.workflow.job import log_to
from symseg.core.tables import write_table
from symseg.corpora.store import read_corpus
from symseg.studies.paper.predictions import read_predictions
from symseg.studies.paper.score_tables import ScoreTables

log_to(snakemake.log[0])
predictions = {Path(path).stem: read_predictions(path) for path in snakemake.input.predictions}
tables = ScoreTables(snakemake.params.corpus, list(read_corpus(snakemake.input.songs)), predictions)
for name, path in snakemake.output.items():
    write_table(path, getattr(tables, name)())
