from symseg.workflow.job import log_to
from symseg.beats.examples import collect_examples, write_examples

log_to(snakemake.log[0])
corpora = zip(snakemake.params.corpora.items(), snakemake.input, strict=True)
stored = [(corpus, task, path) for (corpus, task), path in corpora]
write_examples(snakemake.output[0], collect_examples(stored))
