from dataclasses import replace

from symseg.workflow.job import log_to
from symseg.core.tables import read_rows, write_table
from symseg.corpora.duplicates import HeldOutTunes
from symseg.corpora.essen import MAIN_GROUP
from symseg.corpora.store import read_corpus, write_corpus

log_to(snakemake.log[0])
inputs, outputs = snakemake.input, snakemake.output
songs = list(read_corpus(inputs.corpus))
tunes = HeldOutTunes((song.id, song) for song in songs if song.split == "test")
# A duplicate of a test song stays in Table 1, but in no split.
songs = [
    replace(s, split="duplicate") if s.split != "test" and tunes.match(s) else s for s in songs
]
write_corpus(outputs.songs, (song for song in songs if song.group == MAIN_GROUP))
write_corpus(outputs.traditions, (song for song in songs if song.group != MAIN_GROUP))
left_out = (row for row in read_rows(inputs.files) if row["outcome"] != "kept")
skipped = (row | {"tune": row["file"], "reason": row["detail"]} for row in left_out)
write_table(outputs.skipped, skipped, ["tune", "group", "reason"])
