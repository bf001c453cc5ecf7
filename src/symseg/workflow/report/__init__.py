"""The overview page, the tables as LaTeX, and what we add to Snakemake's report."""
