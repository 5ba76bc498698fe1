import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier, ExtraTreeRegressor

from samo.catalogue.trees import grow_tree


@pytest.mark.parametrize(
    ("kind", "criterion", "splitter"),
    [
        (DecisionTreeClassifier, "gini", "best"),
        (ExtraTreeClassifier, "entropy", "random"),
        (ExtraTreeRegressor, "squared_error", "random"),
    ],
)
def test_the_trees_are_those_of_scikit_learns_estimators(kind, criterion, splitter):
    rng = np.random.default_rng(0)
    X, new = rng.normal(size=(2, 200, 6)).astype(np.float32)
    y, weights = np.digitize(X[:, 0] + rng.normal(size=200), [-1, 1]), rng.uniform(1, 2, 200)
    theirs = kind(criterion=criterion, max_features=2, min_samples_leaf=3, random_state=5)
    answer = getattr(theirs.fit(X, y, weights), "predict_proba", theirs.predict)(new).reshape(
        200, -1
    )
    settings = {"criterion": criterion, "splitter": splitter, "outputs": answer.shape[1]}
    ours = grow_tree(
        X, y, weights, columns=2, leaf_rows=3, random=np.random.RandomState(5), **settings
    )
    assert ours.predict(new).tolist() == answer.tolist()
