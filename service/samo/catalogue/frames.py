"""The nine's preprocessing, for DataFrames."""

from itertools import groupby

from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from samo.arrays import Bools
from samo.catalogue.encoders import MAX_LEVELS


def make_preprocessor(categorical: Bools) -> ColumnTransformer:
    """Imputes and standardises numbers, one-hot encodes categories, and keeps the column order.

    The CNN reads neighbouring columns together, so each run of one kind gets its own step.
    """
    steps = []
    for is_categorical, run in groupby(range(len(categorical)), key=categorical.__getitem__):
        columns = list(run)
        encoder = _category_encoder() if is_categorical else _number_encoder()
        steps.append((f"from_{columns[0]}", encoder, columns))
    return ColumnTransformer(steps)


def _number_encoder() -> BaseEstimator:
    imputer = SimpleImputer(strategy="median", keep_empty_features=True)
    return make_pipeline(imputer, StandardScaler())


def _category_encoder() -> BaseEstimator:
    return OneHotEncoder(
        min_frequency=2,
        max_categories=MAX_LEVELS,
        handle_unknown="infrequent_if_exist",
        sparse_output=False,
    )
