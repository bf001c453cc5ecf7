# The models for performances. Not part of `all`: these outputs ship in the package.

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
        "results/shipped/beats_{network,tracker|counter}.safetensors",
    log:
        "logs/train_tracker/{network}.log",
    cache: True
    conda:
        ENV
    threads: 8
    resources:
        **GPUS,
    params:
        code=code("train_tracker"),
        network="{network}",
    script:
        script_file("train_tracker")


rule train_solo_sections:
    input:
        corpus=CORPUS.format(task="beats", corpus="asap"),
        archive=archive("asap"),
    output:
        "results/shipped/sections_solo.safetensors",
    log:
        "logs/train_solo_sections.log",
    cache: True
    conda:
        ENV
    params:
        code=code("train_solo_sections"),
    script:
        script_file("train_solo_sections")
