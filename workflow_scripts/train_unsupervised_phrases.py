from symseg.corpora.store import read_corpus
from symseg.phrases.learned.learning import by_tradition, learn_without_labels
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
songs = [song for song in read_corpus(snakemake.input.songs) if song.split == "train"]
model = learn_without_labels(by_tradition(songs), snakemake.params.steps)
model.save(snakemake.output[0], "unsupervised")
