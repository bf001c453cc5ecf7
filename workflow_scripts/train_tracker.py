import torch

from symseg.workflow.job import log_to
from symseg.beats.examples import read_examples
from symseg.beats.recipes import RECIPES
from symseg.beats.training import train_network

log_to(snakemake.log[0])
# A GPU waits for the excerpts. Without one, the cores are better spent on the network.
workers = snakemake.threads - 1 if torch.cuda.is_available() else 0
torch.set_num_threads(snakemake.threads - workers)
examples, recipe = list(read_examples(snakemake.input[0])), RECIPES[snakemake.params.network]
train_network(examples, snakemake.output[0], recipe, workers)
