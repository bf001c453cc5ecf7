from symseg.workflow.job import log_to
from symseg.corpora.training_set import training_set
from symseg.phrases.learned import shipping
from symseg.phrases.learned.model_file import save_model

log_to(snakemake.log[0])
inputs, params = snakemake.input, snakemake.params
corpora = map(training_set, inputs.corpora, inputs.duplicates)
traditions = shipping.gather_traditions(dict(zip(params.corpora, corpora, strict=True)))
recipe = shipping.PhraseRecipe().changed(int(params.seed))
if params.method == "supervised":
    model = shipping.train_supervised(shipping.labelled_courses(traditions), recipe)
else:
    model = shipping.train_unsupervised(shipping.taught_courses(traditions), recipe)
save_model(model, snakemake.output[0], params.method)
