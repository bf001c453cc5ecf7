from symseg.workflow.job import log_to
from symseg.corpora.store import read_corpus
from symseg.phrases.paper.frames import write_frames

log_to(snakemake.log[0])
for songs, frames in zip(snakemake.input, snakemake.output, strict=True):
    write_frames(frames, read_corpus(songs), snakemake.params.grid)
