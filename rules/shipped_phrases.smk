# The phrase models that ship in src/symseg/phrases/learned/shipped/, and two studies of their
# recipe. None of this is part of `all`.

PHRASE_CORPORA = ["essen_kern", "essen_abc", "lakh_lines", "weimar", "classical"]
PHRASE_TRAINING = {
    "corpora": expand(CORPUS, task="phrases", corpus=PHRASE_CORPORA),
    "duplicates": expand(DUPLICATES, task="phrases", corpus=PHRASE_CORPORA),
}
PHRASE_TESTS = ["essen_kern", "lakh_lines", "weimar", "classical"]
SHIPPED_PHRASES = "results/shipped/phrases-{method}.safetensors"
SEEDED_PHRASES = "results/work/phrases/seeds/{seed}/phrases-{method}.safetensors"
SHIPPED_SEEDS = {"supervised": 1, "unsupervised": 0}
LEFT_OUT = ["nothing", "classical", "european", "chinese", "pop", "jazz"]


rule train_shipped_phrases:
    input:
        **PHRASE_TRAINING,
    output:
        SHIPPED_PHRASES,
    log:
        "logs/train_shipped_phrases/{method}.log",
    wildcard_constraints:
        method="|".join(SHIPPED_SEEDS),
    cache: True
    conda:
        ENV
    params:
        code=code("train_shipped_phrases"),
        corpora=PHRASE_CORPORA,
        method="{method}",
        seed=lambda wildcards: SHIPPED_SEEDS[wildcards.method],
    script:
        script_file("train_shipped_phrases")


use rule train_shipped_phrases as train_phrase_seed with:
    output:
        SEEDED_PHRASES,
    log:
        "logs/train_phrase_seed/{seed}/{method}.log",
    params:
        code=code("train_shipped_phrases"),
        corpora=PHRASE_CORPORA,
        method="{method}",
        seed="{seed}",


rule compare_phrase_seeds:
    input:
        **{
            method: [
                (SHIPPED_PHRASES if seed == shipped else SEEDED_PHRASES).format(
                    method=method, seed=seed
                )
                for seed in range(3)
            ]
            for method, shipped in SHIPPED_SEEDS.items()
        },
        tests=expand(CORPUS, task="phrases", corpus=[*PHRASE_TESTS, "lakh_files"]),
    output:
        "results/phrases_seeds.csv",
    log:
        "logs/compare_phrase_seeds.log",
    conda:
        ENV
    params:
        code=code("compare_phrase_seeds"),
    script:
        script_file("compare_phrase_seeds")


rule leave_out_traditions:
    input:
        **PHRASE_TRAINING,
    output:
        expand("results/work/phrases/left_out/{name}.safetensors", name=LEFT_OUT),
    log:
        "logs/leave_out_traditions.log",
    conda:
        ENV
    params:
        code=code("leave_out_traditions"),
        corpora=PHRASE_CORPORA,
        left_out=LEFT_OUT,
    script:
        script_file("leave_out_traditions")


rule compare_left_out:
    input:
        models=rules.leave_out_traditions.output,
        tests=expand(CORPUS, task="phrases", corpus=PHRASE_TESTS),
    output:
        "results/phrases_left_out.csv",
    log:
        "logs/compare_left_out.log",
    conda:
        ENV
    params:
        code=code("compare_left_out"),
        left_out=LEFT_OUT,
    script:
        script_file("compare_left_out")
