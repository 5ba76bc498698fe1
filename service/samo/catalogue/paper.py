"""The nine classifiers of the SAMO paper, at their default settings."""

from functools import partial

from samo.catalogue.candidate import Candidate, Cost, Spec

STANDARD = Spec("samo.catalogue.encoders.Standard")

_paper = partial(Candidate, encoder=STANDARD, version="1")
_seeded = partial(Spec, random_state=0)

NINE = (
    _paper(
        "knn",
        "neighbours",
        Spec("sklearn.neighbors.KNeighborsClassifier"),
        cost=Cost(predict_power=0.7),
        title="nearest neighbours",
    ),
    _paper(
        "rf", "forest", _seeded("sklearn.ensemble.RandomForestClassifier"), title="random forest"
    ),
    _paper(
        "svm",
        "kernel",
        _seeded("sklearn.svm.SVC"),
        cost=Cost(1.8, predict_power=0.7),
        title="support vector machine",
    ),
    _paper(
        "lr",
        "linear",
        Spec("sklearn.linear_model.LogisticRegression", max_iter=1000),
        title="logistic regression",
    ),
    _paper("nb", "bayes", Spec("sklearn.naive_bayes.GaussianNB"), title="naive Bayes"),
    _paper(
        "lda",
        "linear",
        Spec("sklearn.discriminant_analysis.LinearDiscriminantAnalysis"),
        title="linear discriminant",
    ),
    _paper(
        "id3",
        "tree",
        _seeded("sklearn.tree.DecisionTreeClassifier", criterion="entropy"),
        title="decision tree",
    ),
    _paper(
        "mlp",
        "network",
        _seeded("sklearn.neural_network.MLPClassifier"),
        title="multilayer perceptron",
    ),
    # Compiling it would take longer than the whole probe, so its relatives speak for it.
    _paper(
        "cnn",
        "network",
        _seeded("samo.catalogue.cnn.ConvolutionalClassifier"),
        scouts={"mlp": 2, "lr": 1},
        cost=Cost(compiles=True),
        title="convolutional network",
    ),
)
PAPER = tuple(candidate.name for candidate in NINE)
