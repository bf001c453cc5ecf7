from pathlib import Path

from symseg.corpora.store import read_corpus
from symseg.methods import load_method
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
songs = [entry for entry in read_corpus(snakemake.input[0]) if entry.split == "train"]
load_method("phrases", snakemake.params.method).train(songs, Path(snakemake.output[0]))
