from symseg.corpora.store import read_corpus
from symseg.evaluation.predictions import write_predictions
from symseg.methods import Options, build_segmenter
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
options = Options(granularity=snakemake.params.granularity)
segmenter = build_segmenter("sections", snakemake.wildcards.method, options)
write_predictions(
    snakemake.output[0],
    ((entry, None) for entry in read_corpus(snakemake.input.shard)),
    lambda piece, _: segmenter([piece])[0],
    snakemake.params.timeout,
)
