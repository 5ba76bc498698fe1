"""The nine candidates and the preprocessing that they share."""

from collections.abc import Callable
from itertools import groupby

from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from samo.arrays import Bools
from samo.catalogue.cnn import ConvolutionalClassifier
from samo.names import Algorithm

SEED = 0
MAX_LEVELS = 32

_CLASSIFIERS: dict[Algorithm, Callable[[], BaseEstimator]] = {
    "knn": KNeighborsClassifier,
    "rf": lambda: RandomForestClassifier(random_state=SEED),
    "svm": lambda: SVC(random_state=SEED),
    "lr": lambda: LogisticRegression(max_iter=1000),
    "nb": GaussianNB,
    "lda": LinearDiscriminantAnalysis,
    "id3": lambda: DecisionTreeClassifier(criterion="entropy", random_state=SEED),
    "mlp": lambda: MLPClassifier(random_state=SEED),
    "cnn": lambda: ConvolutionalClassifier(random_state=SEED),
}


def make_classifier(algorithm: Algorithm) -> BaseEstimator:
    return _CLASSIFIERS[algorithm]()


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
