rule score_form:
    input:
        corpus=PIECES,
        census=SECTION_CENSUS,
        boundaries=expand(BOUNDARIES, method=FORM_METHODS, allow_missing=True),
    output:
        section_result("form.csv"),
    log:
        "logs/score_form/{corpus}.log",
    conda:
        ENV
    params:
        code=code("score_form"),
        methods=FORM_METHODS,
    script:
        script_file("score_form")


rule plot_song:
    input:
        corpus=PIECES,
        census=SECTION_CENSUS,
        boundaries=expand(BOUNDARIES, method=FORM_METHODS, allow_missing=True),
    output:
        song=section_result("song.png"),
        pdf=section_pdfs("song.png"),
    log:
        "logs/plot_song/{corpus}.log",
    conda:
        ENV
    params:
        code=code("plot_song"),
        methods=FORM_METHODS,
    script:
        script_file("plot_song")


rule tune_section_settings:
    input:
        corpus=PIECES,
        duplicates=filled(DUPLICATES, task="sections"),
    output:
        TEACHER,
    log:
        "logs/tune_section_settings/{corpus}.log",
    cache: True
    conda:
        ENV
    params:
        code=code("tune_section_settings"),
        corpus="{corpus}",
    script:
        script_file("tune_section_settings")


rule cross_validate_sections:
    input:
        corpus=PIECES,
        census=SECTION_CENSUS,
    output:
        section_result("cross_validation.csv"),
    log:
        "logs/cross_validate_sections/{corpus}.log",
    conda:
        ENV
    params:
        code=code("cross_validate_sections"),
    script:
        script_file("cross_validate_sections")


rule ablate_sections:
    input:
        corpus=PIECES,
        census=SECTION_CENSUS,
    output:
        section_result("section_ablation.csv"),
    log:
        "logs/ablate_sections/{corpus}.log",
    conda:
        ENV
    params:
        code=code("ablate_sections"),
    script:
        script_file("ablate_sections")


# Not part of `all`. Its model is the file in src/symseg/sections/models/.
rule train_shipped_sections:
    input:
        **SECTION_MIXTURE,
    output:
        model="results/shipped/sections_supervised.safetensors",
        early="results/work/sections/first_stage.safetensors",
    log:
        "logs/train_shipped_sections.log",
    conda:
        ENV
    params:
        code=code("train_shipped_sections"),
        corpora=list(MIXED_CORPORA),
    script:
        script_file("train_shipped_sections")


rule cross_validate_shipped_sections:
    input:
        **SECTION_MIXTURE,
        census=filled(SECTION_CENSUS, corpus="slms"),
        early=rules.train_shipped_sections.output.early,
    output:
        "results/shipped/sections_cross_validation.csv",
    log:
        "logs/cross_validate_shipped_sections.log",
    conda:
        ENV
    params:
        code=code("cross_validate_shipped_sections"),
        corpora=list(MIXED_CORPORA),
    script:
        script_file("cross_validate_shipped_sections")


# On SLMS, the teacher and `unsupervised` are the shipped ones.
rule section_models:
    input:
        expand(TEACHER, corpus=LABELLED),
        expand(TRAINED, task="sections", corpus=LABELLED, method=FORM_METHODS),


rule section_experiments:
    input:
        expand(rules.cross_validate_sections.output, corpus=LABELLED),
        expand(rules.ablate_sections.output, corpus=LABELLED),
