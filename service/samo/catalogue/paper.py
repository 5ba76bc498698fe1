"""The nine classifiers of the SAMO paper, at their default settings."""

from functools import partial

from samo.catalogue.candidate import Candidate, Cost, Spec

_paper = partial(Candidate, encoder=Spec("samo.catalogue.encoders.Standard"), version="1")
_seeded = partial(Spec, random_state=0)

NINE = (
    _paper(
        "knn",
        "neighbours",
        Spec("sklearn.neighbors.KNeighborsClassifier"),
        cost=Cost(predict_power=0.7),
    ),
    _paper("rf", "forest", _seeded("sklearn.ensemble.RandomForestClassifier")),
    _paper("svm", "kernel", _seeded("sklearn.svm.SVC"), cost=Cost(1.8, predict_power=0.7)),
    _paper("lr", "linear", Spec("sklearn.linear_model.LogisticRegression", max_iter=1000)),
    _paper("nb", "bayes", Spec("sklearn.naive_bayes.GaussianNB")),
    _paper("lda", "linear", Spec("sklearn.discriminant_analysis.LinearDiscriminantAnalysis")),
    _paper("id3", "tree", _seeded("sklearn.tree.DecisionTreeClassifier", criterion="entropy")),
    _paper("mlp", "network", _seeded("sklearn.neural_network.MLPClassifier")),
    # Compiling it would take longer than the whole probe, so its relatives speak for it.
    _paper(
        "cnn",
        "network",
        _seeded("samo.catalogue.cnn.ConvolutionalClassifier"),
        scouts={"mlp": 2, "lr": 1},
        cost=Cost(compiles=True),
    ),
)
PAPER = tuple(candidate.name for candidate in NINE)
