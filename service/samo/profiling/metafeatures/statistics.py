"""The location, spread and shape of the encoded columns, and how they vary together."""

import numpy as np
from pymfe._summary import sum_kurtosis, sum_skewness
from pymfe.statistical import MFEStatistical
from scipy.linalg import helmert
from sklearn.cross_decomposition import CCA
from sklearn.decomposition import PCA

from samo.arrays import Floats
from samo.profiling.metafeatures.sample import Measures, Sample

_IN_THE_TABLES_UNITS = (
    *("g_mean", "h_mean", "iq_range", "mad", "max", "mean"),
    *("median", "min", "range", "sd", "t_mean", "var"),
)
_VARIANCE_KEPT = 0.95
_ROUNDING_NOISE = 1e-12
_AS_GOOD_AS_PERFECT = 1 - 1e-7  # The iterative analysis cannot tell this from 1.


def measure(sample: Sample) -> Measures:
    return {
        **_columns_alone(sample),
        **_columns_together(sample),
        **_discriminants(sample),
        "gravity": MFEStatistical.ft_gravity(sample.encoded, sample.labels),
        "f1": _share_of_variance_within_classes(sample),
        "sd_ratio": _sd_ratio(sample),
    }


def _columns_alone(sample: Sample) -> Measures:
    encoded, workable = np.asfortranarray(sample.encoded), np.asfortranarray(sample.workable)
    maybe_normal = workable[:, ~sample.two_valued]
    return {
        **{name: getattr(MFEStatistical, f"ft_{name}")(encoded) for name in _IN_THE_TABLES_UNITS},
        # The formulas that pymfe applies to one column at a time take them all at once.
        "kurtosis": sum_kurtosis(workable),
        "skewness": sum_skewness(workable),
        "nr_norm": MFEStatistical.ft_nr_norm(maybe_normal) if maybe_normal.size else 0,
        "nr_outliers": MFEStatistical.ft_nr_outliers(workable),
        "sparsity": MFEStatistical.ft_sparsity(np.hstack([sample.numbers, sample.levels])),
    }


def _columns_together(sample: Sample) -> Measures:
    encoded, workable = sample.encoded, sample.workable
    components = PCA(_VARIANCE_KEPT).fit(workable).n_components_
    measures: Measures = {"t3": components / len(workable), "t4": components / workable.shape[1]}
    covariances = np.atleast_2d(np.cov(encoded, rowvar=False))
    if np.isfinite(covariances).all():
        measures["cov"] = MFEStatistical.ft_cov(encoded, cov_mat=covariances)
        measures["eigenvalues"] = MFEStatistical.ft_eigenvalues(encoded, cov_mat=covariances)
    if len(covariances) > 1:
        correlations = np.abs(np.corrcoef(workable, rowvar=False))
        measures["cor"] = MFEStatistical.ft_cor(workable, correlations)
        measures["nr_cor_attr"] = MFEStatistical.ft_nr_cor_attr(workable, abs_corr_mat=correlations)
    return measures


def _discriminants(sample: Sample) -> Measures:
    correlations = _canonical_correlations(sample)
    return {
        name: getattr(MFEStatistical, f"ft_{name}")(
            sample.workable, sample.labels, can_cors=correlations
        )
        for name in ("can_cor", "nr_disc", "w_lambda", "p_trace", "lh_trace", "roy_root")
    }


def _canonical_correlations(sample: Sample) -> Floats:
    """pymfe's analysis, run on a few centred rows that have the same covariances as all of them."""
    width = sample.scaled.shape[1]
    joint = np.hstack([sample.scaled, sample.members[1:].T])
    triangle = np.linalg.qr(joint - joint.mean(axis=0), mode="r")
    columns, classes = np.hsplit(helmert(len(triangle) + 1).T @ triangle, [width])

    correlations = np.zeros(min(width, classes.shape[1]))
    # Past the rank of the columns, or with nothing left in common, the analysis would fit noise.
    shared = columns.T @ classes
    count = min(len(correlations), np.linalg.matrix_rank(shared, _ROUNDING_NOISE * len(joint)))
    if count:
        try:
            left, right = CCA(int(count)).fit_transform(columns, classes)
        except ValueError:  # It started from a class that has nothing in common with any column.
            return np.full_like(correlations, np.nan)
        correlations[:count] = np.diag(np.corrcoef(left, right, rowvar=False), count)
    return np.where(correlations > _AS_GOOD_AS_PERFECT, 1.0, correlations)


def _share_of_variance_within_classes(sample: Sample) -> Floats:
    means = sample.members @ sample.scaled / sample.class_sizes[:, None]
    return np.asarray(
        (sample.scaled - means[sample.labels]).var(axis=0) / sample.scaled.var(axis=0)
    )


def _sd_ratio(sample: Sample) -> float:
    """Box's M as a ratio of standard deviations: 1 when all classes have the same covariances."""
    width, freedom = sample.scaled.shape[1], sample.class_sizes - 1
    if freedom.min() < width:
        return np.nan
    covariances = np.array([np.atleast_2d(np.cov(sample.scaled[own].T)) for own in sample.members])
    pooled = np.average(covariances, axis=0, weights=freedom)
    deviations = np.sqrt(np.diag(pooled))
    if deviations.min() < _ROUNDING_NOISE:
        return np.nan
    spectra = np.linalg.eigvalsh(np.stack([pooled, *covariances]) / np.outer(*[deviations] * 2))
    if spectra.min() < _ROUNDING_NOISE:
        return np.nan
    log_determinants = np.log(spectra).sum(axis=1)
    box_m = freedom @ (log_determinants[0] - log_determinants[1:])
    bias = (2 * width**2 + 3 * width - 1) / (6 * (width + 1) * (len(freedom) - 1))
    correction = 1 - bias * (np.sum(1 / freedom) - 1 / freedom.sum())
    return float(np.exp(correction * box_m / (width * freedom.sum())))
