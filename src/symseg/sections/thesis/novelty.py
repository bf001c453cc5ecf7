"""From one piece's tokens to its novelty curve: standardize, project, and sum the differences."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symseg.piece import Floats
from symseg.sections.thesis.tokens import TOKEN_TYPES

FEATURES = ("Pitch", "Velocity", "Duration", "TimeShift")
COMPONENTS = 3
_COLUMNS = [TOKEN_TYPES.index(feature) for feature in FEATURES]


class Projection(NamedTuple):
    components: Floats  # (COMPONENTS, notes)
    loadings: Floats  # (COMPONENTS, FEATURES)
    explained: Floats  # each component's share of the variance


def project(ids: NDArray[np.int16]) -> Projection:
    """Notes that are too few or too alike for a component leave it at 0."""
    # Late, since the import takes most of a second.
    from sklearn import config_context
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler

    features = np.asfortranarray(ids[:, _COLUMNS], np.float64)
    found = Projection(
        np.zeros((COMPONENTS, len(ids))),
        np.zeros((COMPONENTS, len(FEATURES))),
        np.zeros(COMPONENTS),
    )
    if (features != features[:1]).any():
        count = min(COMPONENTS, len(ids))
        pca = PCA(count)
        with config_context(assume_finite=True, transform_output="default"):
            found.components[:count] = pca.fit_transform(StandardScaler().fit_transform(features)).T
        found.loadings[:count] = pca.components_
        found.explained[:count] = pca.explained_variance_ratio_
    return found


def novelty_curve(ids: NDArray[np.int16]) -> Floats:
    """One value for the step from each note to the next."""
    return np.asarray(np.abs(np.diff(project(ids).components)).sum(axis=0))
