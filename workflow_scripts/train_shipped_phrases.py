from symseg.corpora.training_set import training_set
from symseg.phrases.learned.shipping import merge_editions, train_shipped
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
method, inputs = snakemake.params.method, snakemake.input
songs = merge_editions(*map(training_set, inputs.corpora, inputs.duplicates))
train_shipped(method, songs).save(snakemake.output[0], method)
