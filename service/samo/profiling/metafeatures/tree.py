"""The shape of one fully grown decision tree."""

import numpy as np
from pymfe.model_based import MFEModelBased
from sklearn.tree import DecisionTreeClassifier

from samo.arrays import Floats, Ints
from samo.profiling.metafeatures.sample import SEED, Measures, Sample


def grow(cells: Floats, labels: Ints) -> DecisionTreeClassifier:
    tree = DecisionTreeClassifier(random_state=SEED)
    return tree.fit(np.asfortranarray(cells, np.float32), labels, check_input=False)


def measure(sample: Sample) -> Measures:
    tree = grow(sample.workable, sample.labels)
    # pymfe finds the depths by recursion, which a deep tree exhausts.
    depths = tree.tree_.compute_node_depths() - 1
    return {
        "leaves": MFEModelBased.ft_leaves(tree),
        "leaves_branch": MFEModelBased.ft_leaves_branch(tree, dt_node_depths=depths),
        "leaves_corrob": MFEModelBased.ft_leaves_corrob(tree),
        "leaves_homo": MFEModelBased.ft_leaves_homo(tree, dt_node_depths=depths),
        "leaves_per_class": MFEModelBased.ft_leaves_per_class(tree),
        "nodes": MFEModelBased.ft_nodes(tree),
        "nodes_per_attr": MFEModelBased.ft_nodes_per_attr(tree),
        "nodes_per_inst": MFEModelBased.ft_nodes_per_inst(tree),
        "nodes_per_level": MFEModelBased.ft_nodes_per_level(tree, dt_node_depths=depths),
        "nodes_repeated": MFEModelBased.ft_nodes_repeated(tree),
        "tree_depth": MFEModelBased.ft_tree_depth(tree, dt_node_depths=depths),
        "tree_imbalance": MFEModelBased.ft_tree_imbalance(tree, dt_node_depths=depths),
        "tree_shape": MFEModelBased.ft_tree_shape(tree, dt_node_depths=depths),
        "var_importance": MFEModelBased.ft_var_importance(tree),
    }
