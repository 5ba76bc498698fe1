"""An unsupervised embedding of several views, for finding similar rows."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.utils import Tags

from samo.arrays import Floats
from samo.fusion.base import ViewEstimator, apply
from samo.fusion.targets import validation_split
from samo.fusion.views import Rows, Scaling, read_view

_LEAST_VARIANCE = 1e-6


class _Whitening:
    """A view's leading principal components at unit variance, padded with zeros to `width`."""

    def __init__(self, view: Floats, width: int) -> None:
        self.scaling = Scaling(view)
        scores = self.scaling(view).astype(np.float64)
        self.mean, self.matrix = scores.mean(axis=0), np.zeros((view.shape[1], width))
        if scores.any():
            pca = PCA(min(width, *view.shape), random_state=0).fit(scores)
            kept = np.count_nonzero(pca.explained_variance_ > _LEAST_VARIANCE)
            self.matrix[:, :kept] = pca.components_[:kept].T / pca.explained_variance_[:kept] ** 0.5

    def __call__(self, view: Floats) -> Rows:
        return np.asarray((self.scaling(view) - self.mean) @ self.matrix, dtype=np.float32)


@dataclass(eq=False, repr=False, kw_only=True)
class MFMDLEmbedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ViewEstimator):
    """Multi-fusion multimodal deep learning (Xu). Compare its rows by cosine similarity.

    Each view is whitened to at most `max_components`, and passes `dense_layers` of its own. A joint
    path then reads every view at each of `fusion_layers`; one such layer is single fusion. It is
    trained to rebuild all the views from all, and from each alone. `cross_decoders` gives a view a
    second decoder for when it was not fed in.
    """

    dropout: float = 0.0
    embedding_width: int = 32
    max_components: int = 32
    dense_layers: int = 1
    fusion_layers: int = 2
    decoder_layers: int = 2
    cross_decoders: bool = True

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64"]
        return tags

    def fit(self, X: Any, y: Any = None) -> Self:
        from samo.fusion.networks.mfmdl import MultiFusionAutoencoder

        table, rng = self._begin(X)
        width = min(self.max_components, max(map(len, self.views_)))
        self.whitenings_ = [_Whitening(read_view(table, view), width) for view in self.views_]
        rows = self._whiten(table)
        training, validation = validation_split(
            np.zeros(len(rows), int), self.validation_fraction, rng
        )
        network = MultiFusionAutoencoder(
            np.array([whitening.matrix.any(axis=0) for whitening in self.whitenings_]),
            rng,
            width=self.width,
            embedding_width=self.embedding_width,
            dense_layers=self.dense_layers,
            fusion_layers=self.fusion_layers,
            decoder_layers=self.decoder_layers,
            cross_decoders=self.cross_decoders,
            dropout=self.dropout,
        )
        self.network_ = self._train(
            network,
            MultiFusionAutoencoder.loss,
            (rows[training],),
            rng,
            lambda network: float(apply(network, rows[validation], "errors_by_input").mean()),
            passes=len(self.views_) + 1,
        )
        # An offset that every row shares would make all cosines alike.
        self.centre_ = apply(self.network_, rows).mean(axis=0, dtype=np.float64)
        self._n_features_out = self.embedding_width
        return self

    def transform(self, X: Any) -> Floats:
        """The embedding. A view that is all NaN in a row counts as not fed in."""
        rows = self._whiten(self._table(X))
        return np.asarray(apply(self.network_, rows) - self.centre_)

    def cross_errors(self, X: Any) -> Floats:
        """At [i, j], the squared error of view j rebuilt from view i. Its mean would score 1."""
        rows = self._whiten(self._table(X))
        errors = apply(self.network_, rows, "errors_by_input")[:, :-1]
        return np.asarray(errors.mean(axis=0, dtype=np.float64))

    def _whiten(self, table: Any) -> Rows:
        views = zip(self.whitenings_, self.views_, strict=True)
        return np.hstack([whitening(read_view(table, view)) for whitening, view in views])
