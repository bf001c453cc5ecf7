import pandas as pd

from symseg.workflow.job import log_to

log_to(snakemake.log[0])
files = pd.read_csv(snakemake.input[0], dtype=str, keep_default_na=False)
split = files["split"].where(files["outcome"] == "kept", "skipped")
table = pd.DataFrame({"piece": files["file"], "split": split, "reason": files["detail"]})
table.to_csv(snakemake.output[0], index=False, lineterminator="\n")
