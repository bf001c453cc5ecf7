# The beat tracker. Not part of `all`: its output is the file in src/symseg/prepare/grid/.

BEAT_CORPORA = {
    "asap": "beats",
    "pop909": "beats",
    "classical": "phrases",
    "essen_kern": "phrases",
    "slms": "sections",
}


rule collect_beat_examples:
    input:
        [CORPUS.format(task=task, corpus=corpus) for corpus, task in BEAT_CORPORA.items()],
    output:
        "results/work/beats/examples.parquet",
    log:
        "logs/collect_beat_examples.log",
    conda:
        ENV
    params:
        code=code("collect_beat_examples"),
        corpora=BEAT_CORPORA,
    script:
        script_file("collect_beat_examples")


rule train_tracker:
    input:
        rules.collect_beat_examples.output,
    output:
        "results/shipped/beats_tracker.safetensors",
    log:
        "logs/train_tracker.log",
    cache: True
    conda:
        ENV
    threads: 8
    resources:
        **GPUS,
    params:
        code=code("train_tracker"),
    script:
        script_file("train_tracker")
