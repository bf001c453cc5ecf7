from symseg.workflow.job import log_to
from symseg.studies.phrases.experiments import label_curve
from symseg.studies.phrases.scoring import labelled_songs, load_models, write_scores

log_to(snakemake.log[0])
inputs, params = snakemake.input, snakemake.params
train, test = (labelled_songs(inputs.songs, split) for split in ("train", "test"))
rows = label_curve(train, test, load_models(inputs), params.sizes, params.draws, params.max_steps)
write_scores(snakemake.output[0], rows, params.corpus, "test")
