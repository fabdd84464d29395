"""Scores and labels to figures. No files, no drawing."""

from collex.evaluation.annotators import agreement, cohen_kappa, combined_labels, krippendorff_alpha
from collex.evaluation.bootstrap import Bootstrap, Estimate, holm, paired_bootstrap
from collex.evaluation.criteria import four_criteria
from collex.evaluation.intervals import exact_interval, upper_bound
from collex.evaluation.ranking import RankedLabels, average_precision

__all__ = [
    "Bootstrap",
    "Estimate",
    "RankedLabels",
    "agreement",
    "average_precision",
    "cohen_kappa",
    "combined_labels",
    "exact_interval",
    "four_criteria",
    "holm",
    "krippendorff_alpha",
    "paired_bootstrap",
    "upper_bound",
]
