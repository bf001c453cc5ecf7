"""The shipped recipe with a tradition left out."""

from collections.abc import Mapping

from symseg.phrases.learned.model import PhraseModel
from symseg.phrases.learned.shipping import CLASSICAL, Course, PhraseRecipe, train_supervised

_SHARE_OF_STEPS = 0.2  # of the shipped recipe, for the five models that are compared


def left_out_models(courses: Mapping[str, Course]) -> dict[str, PhraseModel]:
    """Without classical music there is no network for textures, so their melodies stand in."""
    recipe = PhraseRecipe().changed(0, _SHARE_OF_STEPS)
    lines = {name: course for name, course in courses.items() if name != CLASSICAL}
    whole = train_supervised(courses, recipe)
    models = {"nothing": whole, CLASSICAL: PhraseModel(whole.line)}
    for name in lines:
        others = {other: course for other, course in lines.items() if other != name}
        models[name] = PhraseModel(train_supervised(others, recipe).line, whole.texture)
    return models
