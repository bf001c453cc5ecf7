from symseg.workflow.job import log_to
from symseg.core.tables import write_table
from symseg.phrases.learned.model_file import load_model
from symseg.studies.phrases.across_corpora import read_tests, scores_of

log_to(snakemake.log[0])
tests = read_tests(snakemake.input.tests)
rows = (
    {"left_out": name, **row}
    for name, path in zip(snakemake.params.left_out, snakemake.input.models, strict=True)
    for row in scores_of(load_model(path, "supervised"), tests)
)
write_table(snakemake.output[0], rows)
