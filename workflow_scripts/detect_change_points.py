from symseg.workflow.job import log_to
from symseg.corpora.store import Shard
from symseg.evaluation.predictions import predict, write_predictions
from symseg.methods import OnFileGrid
from symseg.studies.thesis.penalty import configured_detector
from symseg.studies.thesis.token_files import read_tokenized

log_to(snakemake.log[0])
inputs, params = snakemake.input, snakemake.params
detector = configured_detector(snakemake.wildcards.method, params.detector, inputs.sweep)
shard = Shard(inputs.corpus, int(snakemake.wildcards.shard), params.shards)


def with_tokens(tokens):
    return OnFileGrid(lambda pieces: [detector.segment(pieces[0], tokens)])


jobs = read_tokenized(shard, inputs.tokens)
write_predictions(snakemake.output[0], predict("sections", jobs, with_tokens, 1, params.timeout))
