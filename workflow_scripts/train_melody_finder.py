from collections import Counter
from pathlib import Path

import torch

from symseg.workflow.job import log_to
from symseg.corpora.known_melodies import known_melodies, training_examples
from symseg.prepare.melody.network import save_network
from symseg.prepare.melody.training import train_finder

log_to(snakemake.log[0])
torch.set_num_threads(1)
known = known_melodies(Path(snakemake.input.clean_midi), Path(snakemake.input.pop909))
examples = training_examples(known, Path(snakemake.input.lakh_lines))
pieces = Counter(example.kind for example in examples)
save_network(snakemake.output[0], train_finder(examples), {"pieces": pieces})
