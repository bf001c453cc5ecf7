from symseg.workflow.job import log_to
from symseg.core.tables import write_table
from symseg.corpora.training_set import training_set
from symseg.phrases.learned.shipping import gather_traditions, labelled_courses
from symseg.studies.phrases.across_corpora import left_out_scores, read_tests

log_to(snakemake.log[0])
inputs = snakemake.input
corpora = map(training_set, inputs.corpora, inputs.duplicates)
traditions = gather_traditions(dict(zip(snakemake.params.corpora, corpora, strict=True)))
rows = left_out_scores(labelled_courses(traditions), read_tests(inputs.tests))
write_table(snakemake.output[0], rows)
