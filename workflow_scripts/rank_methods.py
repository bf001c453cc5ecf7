from symseg.workflow.job import log_to
from symseg.core.tables import write_table
from symseg.evaluation.leaderboard import compact, read_scores
from symseg.results.figure_style import save_figure
from symseg.results.leaderboard_plot import plot_leaderboard

log_to(snakemake.log[0])
scores = read_scores(snakemake.input)
write_table(snakemake.output.table, scores.to_dict("records"))
table = compact(scores)
write_table(snakemake.output.compact, table.to_dict("records"), decimals=1)
note = "Each row names its corpus, scoring convention and split."
save_figure(plot_leaderboard(table), snakemake.output.picture, note)
