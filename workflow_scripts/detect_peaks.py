from symseg.workflow.job import log_to
from symseg.corpora.store import read_corpus
from symseg.phrases.paper.curve_files import read_curves
from symseg.studies.paper.predictions import write_predictions
from symseg.studies.paper.tuning import VARIANTS, predict_variant

log_to(snakemake.log[0])
entries = list(read_corpus(snakemake.input.songs))
models = [read_curves(path) for path in snakemake.input.losses]
for name, path in snakemake.output.items():
    write_predictions(path, predict_variant(entries, models, VARIANTS[name], snakemake.params.grid))
