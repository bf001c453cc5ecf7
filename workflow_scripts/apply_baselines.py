from symseg.workflow.job import log_to
from symseg.corpora.store import read_corpus
from symseg.studies.paper.baselines import predict_baselines
from symseg.studies.paper.predictions import write_predictions

log_to(snakemake.log[0])
for name, predictions in predict_baselines(list(read_corpus(snakemake.input[0]))).items():
    write_predictions(snakemake.output[name], predictions)
