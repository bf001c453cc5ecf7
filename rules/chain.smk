# The one chain, for any task, corpus and method: build -> train -> predict -> score.


include: "chain_common.smk"


wildcard_constraints:
    task="|".join(TASK_TABLE),
    corpus="|".join(corpus_table()),
    method=r"[\w.-]+",
    shard=r"\d+",


rule build_corpus:
    input:
        unpack(corpus_archives),
    output:
        corpus=CORPUS,
        census=CENSUS,
        files="results/{task}/{corpus}/filter_report.csv",
        summary=corpus_result("results/{task}/{corpus}/filter_summary.csv"),
    log:
        "logs/build_corpus/{task}/{corpus}.log",
    conda:
        ENV
    threads: corpus_threads
    params:
        code=corpus_code,
        settings=corpus_settings,
    script:
        script_file("build_corpus")


rule find_duplicates:
    input:
        corpus=CORPUS,
        held_out=held_out_corpora,
    output:
        corpus_result(DUPLICATES),
    log:
        "logs/find_duplicates/{task}/{corpus}.log",
    priority: LONG
    conda:
        ENV
    params:
        code=code("find_duplicates"),
    script:
        script_file("find_duplicates")


rule train_model:
    input:
        unpack(training_aids),
        corpus=CORPUS,
        census=CENSUS,
        duplicates=DUPLICATES,
    output:
        TRAINED,
    log:
        "logs/train_model/{task}/{corpus}/{method}.log",
    wildcard_constraints:
        method=r"(?!teacher\.)\w+",
    cache: True
    priority: LONG
    conda:
        ENV
    params:
        code=training_code,
        settings=training_settings,
        # The cache's key leaves out wildcards.
        task="{task}",
        method="{method}",
    script:
        script_file("train_model")


# `part` is one shard of all the pieces, or those that are scored.
rule predict:
    input:
        corpus=CORPUS,
        census=CENSUS,
        model=model_file,
    output:
        predictions=PREDICTIONS,
        time=PREDICTION_TIME,
    log:
        "logs/predict/{task}/{corpus}/{method}/{model}/{part}.log",
    wildcard_constraints:
        model="|".join([SHIPPED, *corpus_table()]),
        part=r"scored|\d+",
    priority: LONG
    conda:
        ENV
    params:
        code=prediction_code,
        settings=prediction_settings,
    script:
        script_file("predict")


rule score_corpus:
    input:
        corpus=CORPUS,
        census=CENSUS,
        predictions=corpus_predictions,
    output:
        SCORES,
    log:
        "logs/score_corpus/{task}/{corpus}.log",
    conda:
        ENV
    params:
        code=scoring_code,
        runs=corpus_runs,
    script:
        script_file("score_corpus")


rule rank_methods:
    input:
        [SCORES.format(task=task, corpus=corpus) for task, corpus in plan.scored()],
    output:
        table=reported("results/leaderboard.csv", LEADERBOARD),
        compact=reported("results/leaderboard_compact.csv", LEADERBOARD),
        picture=reported("results/leaderboard.png", LEADERBOARD),
        pdf=as_pdf("results/leaderboard.png"),
    log:
        "logs/rank_methods.log",
    conda:
        ENV
    params:
        code=code("rank_methods", *(corpus_table()[corpus] for _, corpus in plan.scored())),
    script:
        script_file("rank_methods")


TARGETS += [
    rules.rank_methods.output.compact,
    rules.rank_methods.output.picture,
    rules.rank_methods.output.table,
    *rules.rank_methods.output.pdf,
]
