from symseg.workflow.job import log_to
from symseg.studies.phrases.experiments import traditions
from symseg.studies.phrases.scoring import labelled_songs, load_models, write_scores

log_to(snakemake.log[0])
inputs, params = snakemake.input, snakemake.params
rows = traditions(labelled_songs(inputs.traditions, "all"), load_models(inputs), params.max_steps)
write_scores(snakemake.output[0], rows, params.corpus, "test")
