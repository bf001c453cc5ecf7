from symseg.workflow.job import log_to
from symseg.corpora.store import read_corpus, write_corpus
from symseg.phrases.meters import METER_GROUPS, meter_group

log_to(snakemake.log[0])
entries = list(read_corpus(snakemake.input[0]))
for group, path in zip(METER_GROUPS, snakemake.output, strict=True):
    write_corpus(path, (entry for entry in entries if meter_group(entry.piece) == group))
