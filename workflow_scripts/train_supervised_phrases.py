from symseg.phrases.learned.learning import learn_from_labels
from symseg.studies.phrases.scoring import labelled_songs
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
train, validation = (labelled_songs(snakemake.input.songs, s) for s in ("train", "validation"))
model = learn_from_labels(train, snakemake.params.steps, validation=validation)
model.save(snakemake.output[0], "supervised")
