import pandas as pd

from symseg.workflow.job import log_to

log_to(snakemake.log[0])
files, duplicates = (
    pd.read_csv(path, dtype=str, keep_default_na=False) for path in snakemake.input
)
twin = files["file"].map(duplicates.set_index("piece")["test_piece"].to_dict()).fillna("")
split = files["split"].where((files["outcome"] == "kept") & (twin == ""), "skipped")
reason = files["detail"].where(twin == "", "it shares its melody with the test piece " + twin)
table = pd.DataFrame({"piece": files["file"], "split": split, "reason": reason})
table.to_csv(snakemake.output[0], index=False, lineterminator="\n")
