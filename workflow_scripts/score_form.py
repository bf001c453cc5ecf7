from collections import defaultdict
from statistics import fmean

from symseg.core.tables import write_table
from symseg.corpora.census import Census
from symseg.corpora.store import read_corpus
from symseg.evaluation.form_scoring import form_scores
from symseg.evaluation.predictions import read_predictions
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
inputs = snakemake.input
runs = dict(zip(snakemake.params.methods, map(read_predictions, inputs.boundaries), strict=True))
scores = defaultdict(list)
for entry in read_corpus(inputs.corpus):
    if entry.split == "test":
        for method, predictions in runs.items():
            for labelling, f in (form_scores(entry, predictions[entry.id]) or {}).items():
                scores[method, entry.group, labelling].append(f)
rows = [
    {"method": method, "labelling": labelling, "group": group, "split": "test"}
    | {"files": len(values), "pairwise_f": fmean(values)}
    for (method, group, labelling), values in sorted(scores.items())
]
write_table(snakemake.output[0], Census.read(inputs.census).stamp(rows))
