rule list_user_files:
    input:
        files="results/{task}/user_{task}/filter_report.csv",
        duplicates=filled(DUPLICATES, corpus="user_{task}"),
    output:
        reported("results/{task}/user_{task}/user_files.csv", user_category),
    log:
        "logs/list_user_files/{task}.log",
    localrule: True
    conda:
        ENV
    params:
        code=code("list_user_files"),
    script:
        script_file("list_user_files")


use rule copy_section_leaderboard as copy_user_model with:
    input:
        filled(TRAINED, task="phrases", corpus="user_phrases"),
    output:
        "results/phrases/user_phrases/{method,supervised|unsupervised}.safetensors",
    log:
        "logs/copy_user_model/{method}.log",


use rule rank_phrase_methods as rank_user_phrases with:
    input:
        **phrase_leaderboard_inputs("user_phrases"),
        account=filled(rules.list_user_files.output[0], task="phrases"),
        models=expand(rules.copy_user_model.output, method=LEARNED_MODELS),
    output:
        reported("results/phrases/user_phrases/phrases_leaderboard.csv", user_category),
    log:
        "logs/rank_user_phrases.log",
    params:
        corpus="your corpus",
        runs=phrase_runs("user_phrases"),
        code=rules.rank_phrase_methods.params.code,


TARGETS += [
    f"results/{task}/user_{task}/{name}.csv"
    for task, given in config["user"].items()
    for name in (f"{task}_leaderboard", "user_files")
    if given["music"]
]
