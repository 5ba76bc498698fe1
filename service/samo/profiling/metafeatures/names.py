"""The 150 meta-features by name. Light enough to import anywhere."""

EXTRACTOR_VERSION = "1"
"""Changes whenever a value or a cap does: features of different versions are not comparable."""


def _spelt_out(measures: str) -> tuple[str, ...]:
    """A starred measure has many values, which are summarised by their mean and their sd."""
    return tuple(
        measure.removesuffix("*") + summary
        for measure in measures.split()
        for summary in ((".mean", ".sd") if measure.endswith("*") else ("",))
    )


FAMILIES: dict[str, tuple[str, ...]] = {
    "statistical": _spelt_out(
        """attr_conc* attr_ent* attr_to_inst can_cor* cat_to_num class_conc* class_ent cor* cov*
        eigenvalues* eq_num_attr freq_class* g_mean* gravity h_mean* inst_to_attr iq_range*
        joint_ent* kurtosis* lh_trace mad* max* mean* median* min* mut_inf* nr_attr nr_bin nr_cat
        nr_class nr_cor_attr nr_disc nr_inst nr_norm nr_num nr_outliers ns_ratio num_to_cat
        one_itemset* p_trace range* roy_root sd* sd_ratio skewness* sparsity* t_mean* two_itemset*
        var* w_lambda"""
    ),
    "tree": _spelt_out(
        """leaves leaves_branch* leaves_corrob* leaves_homo* leaves_per_class* nodes nodes_per_attr
        nodes_per_inst nodes_per_level* nodes_repeated* tree_depth* tree_imbalance* tree_shape*
        var_importance*"""
    ),
    "landmarking": _spelt_out(
        "best_node* elite_nn* linear_discr* naive_bayes* one_nn* random_node* worst_node*"
    ),
    "complexity": _spelt_out(
        """c1 c2 cls_coef density f1* f1v* f2* f3* f4* hubs* l1* l2* l3* lsc n1 n2* n3* n4* t1* t2
        t3 t4"""
    ),
}

NAMES: tuple[str, ...] = tuple(name for family in FAMILIES.values() for name in family)
SHAPE_NAMES = tuple(
    f"target_{name}"
    for name in ("skewness", "kurtosis", "deviation_ratio", "outliers", "mode", "distinct")
)
"""What regression adds to them."""


def at_size(features: dict[str, float], rows: int) -> dict[str, float]:
    """A copy whose row count, and its two ratios to the column count, describe `rows` rows."""
    columns = features["nr_attr"]
    return features | {
        "nr_inst": float(rows),
        "attr_to_inst": columns / rows,
        "inst_to_attr": rows / columns,
    }
