# The melody finder. Not part of `all`: its output is the file in src/symseg/prepare/melody/.


rule train_melody_finder:
    input:
        clean_midi=archive("clean_midi"),
        pop909=CORPUS.format(task="sections", corpus="pop909"),
        lakh_lines=CORPUS.format(task="phrases", corpus="lakh_lines"),
    output:
        "results/shipped/melody_finder.safetensors",
    log:
        "logs/train_melody_finder.log",
    conda:
        ENV
    params:
        code=code("train_melody_finder", "music21"),
    script:
        script_file("train_melody_finder")
