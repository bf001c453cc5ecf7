from collections import Counter

from symseg.core.tables import write_table
from symseg.corpora.demo import read_demo_annotations
from symseg.corpora.lakh import EXPECTED_FILES, Census, judge_files, midi_sources
from symseg.corpora.shards import shard_writer
from symseg.corpora.slms import read_slms
from symseg.workflow.job import log_to

log_to(snakemake.log[0])
corpus, params = snakemake.wildcards.corpus, snakemake.params
read_annotations = {"demo": read_demo_annotations, "slms": read_slms}.get(corpus)
annotations = read_annotations(snakemake.input.annotations) if read_annotations else None
sources = midi_sources(params.own["path"] if params.own else snakemake.input.midi, annotations)
outcomes = Counter()


def report_rows(add):
    for file, outcome, detail, entry in judge_files(
        sources, params.meters, params.timeout, annotations
    ):
        outcomes[outcome] += 1
        if entry:
            add(entry)
        notes = len(entry.piece) if entry else None
        yield {"file": file, "outcome": outcome, "detail": detail, "notes": notes}


with shard_writer(snakemake.output.shards) as add:
    write_table(snakemake.output.files, report_rows(add), ["file", "outcome", "detail", "notes"])
census = Census.of(
    corpus, outcomes, len(annotations) if annotations else EXPECTED_FILES.get(corpus)
)
census.write(snakemake.output.census)
summary = [{"outcome": name, "files": count} for name, count in census.outcomes.items()]
write_table(snakemake.output.summary, census.stamp(summary))
