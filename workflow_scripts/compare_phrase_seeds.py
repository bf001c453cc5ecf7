from symseg.workflow.job import log_to
from symseg.core.tables import write_table
from symseg.phrases.learned.model_file import load_model
from symseg.studies.phrases.across_corpora import read_tests, scores_of

log_to(snakemake.log[0])
tests = read_tests(snakemake.input.tests)
rows = (
    {"method": method, "seed": seed, **row}
    for method in ("supervised", "unsupervised")
    for seed, path in enumerate(snakemake.input[method])
    for row in scores_of(load_model(path, method), tests)
)
write_table(snakemake.output[0], rows)
