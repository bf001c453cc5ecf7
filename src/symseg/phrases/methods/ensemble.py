"""The paper's Ensemble-Multi-Temp, with the models of a workflow run."""

from symseg.core.errors import SymsegError
from symseg.methods import Options, Segmenter

LABELS = "settings"
NEEDS_MODEL = True


def build(options: Options) -> Segmenter:
    if options.model is None:
        raise SymsegError(
            "the method 'ensemble' needs a model: make results/models/ensemble.safetensors "
            "with the workflow, and pass it as --model"
        )
    if options.granularity:
        raise SymsegError("the method 'ensemble' has no granularity")
    from symseg.phrases.paper.ensemble import Ensemble  # imports SciPy

    return Ensemble(options.model)
