"""The figures printed in Bassan, Adi and Rosenschein (2022), arXiv 2207.00760. All are quoted."""

from math import nan

from symseg.evaluation.metrics import Scores

METER_SHARES = {"4/4": 26.65, "2/4": 22.03, "3/4": 20.44, "6/8": 13.0, "3/8": 5.22, "other": 12.56}

# Each row's kind of method, its scores, and the variant of ours that computes it, if any.
TABLE_2: dict[str, tuple[str, Scores, str | None]] = {
    "ΔIOI": ("rule-based", Scores(79, 54, 58, 67), "ioi"),
    "Pause": ("rule-based", Scores(98, 48, 60, 63), "pause"),
    "Meter": ("rule-based", Scores(59, 70, 61, 65), None),
    "Meter Finder": ("rule-based", Scores(70, 64, 64, 72), None),
    "LBDM": ("rule-based", Scores(81, 60, 65, 71), "lbdm"),
    "Grouper without meter": ("rule-based", Scores(68, 66, 66, 68), None),
    "ΔIOI, Meter Finder, Pause": ("rule-based", Scores(64, 81, 68, 63), None),
    "Grouper with meter": ("rule-based", Scores(77, 73, 74, 78), None),
    "IdyOM": ("unsupervised", Scores(76, 50, 58, 64), None),
    "RBM (10-gram)": ("unsupervised", Scores(83, 50, 60, 64), None),
    "Hybrid IdyOM": ("unsupervised", Scores(87, 56, 66, 69), None),
    "ΔIOI Compound (BIC)": ("unsupervised", Scores(92, 68, 75, 77), None),
    "Ensemble-Multi-Temp": ("unsupervised", Scores(77, 81, 77, 82), "ensemble"),
    "Ripper": ("supervised", Scores(78, 63, 69, 73), None),
    "RandomForest": ("supervised", Scores(83, 69, 76, 77), None),
    "DOP-Markov": ("supervised", Scores(77, 86, 81, 81), None),
    "CNN-CRF": ("supervised", Scores(nan, nan, 82, nan), None),
    "BI-LSTM-CRF": ("supervised", Scores(nan, nan, 84, nan), None),
}

TABLE_3 = {
    "4/4": Scores(81.36, 84.08, 81.70, 85.06),
    "2/4": Scores(75.30, 76.36, 74.14, 79.30),
    "3/4": Scores(71.33, 81.33, 73.67, 76.77),
    "6/8": Scores(83.51, 87.02, 84.69, 87.11),
    "3/8": Scores(61.12, 83.16, 68.60, 61.43),
    "other": Scores(80.92, 72.76, 73.94, 79.41),
}

# Each row's scores and our variant.
TABLE_4 = {
    "Single-Temp": (Scores(75.62, 74.32, 73.14, 78.66), "single"),
    "Multi-Temp": (Scores(80.51, 75.59, 75.96, 80.95), "multi"),
    "Ensemble-Multi-Temp": (Scores(76.96, 80.81, 77.03, 81.53), "ensemble"),
}

TABLE_5 = {
    "Bars,Pause": (Scores(47.34, 89.83, 60.87, 19.06), "bars_pause"),
    "Bars": (Scores(45.47, 83.32, 57.63, 22.2), "bars"),
    "Pause": (Scores(98.28, 48.74, 61.09, 63.76), "pause"),
    "Single-Temp": TABLE_4["Single-Temp"],
    "Single-Temp without Pause": (Scores(64.16, 61.82, 60.97, 68.61), "single_without_pause"),
    "Single-Temp without Bars": (Scores(59.7, 63.67, 60.5, 66.34), "single_without_bars"),
    "Single-Temp without Bars,Pause": (Scores(46.86, 52.07, 48.39, 54.53), "single_unconstrained"),
}

# Each column's F for the six meter groups, and our variant.
TABLE_6 = {
    "Single-Temp without Bar,Pause": (
        (49.88, 51.65, 48.37, 50.02, 47.33, 39.36),
        "single_unconstrained",
    ),
    "Single-Temp": ((79.73, 73.87, 69.19, 78.57, 61.37, 64.72), "single"),
    "Ensemble-Multi-Temp": (tuple(row.f_score for row in TABLE_3.values()), "ensemble"),
}
