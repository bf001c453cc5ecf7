from pathlib import Path

from symseg.workflow.job import log_to
from symseg.core.tables import write_table
from symseg.corpora.duplicates import HeldOutTunes
from symseg.corpora.store import read_corpus

log_to(snakemake.log[0])
tunes = HeldOutTunes(
    (f"{Path(path).parent.name}: {entry.id}", entry)
    for path in snakemake.input.held_out
    for entry in read_corpus(path, ["test"])
)
rows = (
    {"piece": entry.id, "split": entry.split, "group": entry.group, "test_piece": twin}
    for entry in read_corpus(snakemake.input.corpus, ["train", "validation"])
    if (twin := tunes.match(entry))
)
write_table(snakemake.output[0], rows, ["piece", "split", "group", "test_piece"])
