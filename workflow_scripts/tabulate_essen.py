from collections import Counter

from symseg.workflow.job import log_to
from symseg.core.tables import read_rows, write_table
from symseg.corpora.store import read_corpus
from symseg.phrases.meters import meter_group
from symseg.studies.paper.published import METER_SHARES

log_to(snakemake.log[0])
corpus = {"corpus": snakemake.params.corpus}
songs = Counter(meter_group(entry.piece) for entry in read_corpus(snakemake.input.songs))
rows = [
    {
        "meter": meter,
        "percentage": 100 * songs[meter] / songs.total(),
        "songs": songs[meter],
        "published_percentage": published,
        **corpus,
        "split": "all",
    }
    for meter, published in METER_SHARES.items()
]
write_table(snakemake.output.table1, rows)
skipped = (tune | corpus for tune in read_rows(snakemake.input.skipped))
write_table(snakemake.output.skipped, skipped, ["tune", "group", "reason", *corpus])
