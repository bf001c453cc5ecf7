from symseg.workflow.job import log_to
from symseg.corpora.training_set import training_set
from symseg.phrases.learned.model_file import save_model
from symseg.phrases.learned.shipping import gather_traditions, labelled_courses
from symseg.studies.phrases.left_out import left_out_models

log_to(snakemake.log[0])
inputs, params = snakemake.input, snakemake.params
corpora = map(training_set, inputs.corpora, inputs.duplicates)
traditions = gather_traditions(dict(zip(params.corpora, corpora, strict=True)))
models = left_out_models(labelled_courses(traditions))
for name, path in zip(params.left_out, snakemake.output, strict=True):
    save_model(models[name], path, "supervised")
