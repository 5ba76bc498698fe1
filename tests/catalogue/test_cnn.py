import numpy as np
import pytest
from scipy.signal import correlate

from samo.catalogue.cnn import ConvolutionalClassifier
from samo.catalogue.convolution import ConvolutionalNetwork


def test_the_layers_are_convolutions():
    network = ConvolutionalNetwork(width=8, channels=4, classes=2, seed=0)
    row = np.random.default_rng(0).normal(size=8).astype("f4")

    signal = row[:, None]
    for layer in (network.first, network.second):
        kernels = np.asarray(layer.weights).T.reshape(4, 3, -1)
        padded = np.pad(signal, ((1, 1), (0, 0)))
        signal = np.hstack([correlate(padded, k, mode="valid") for k in kernels]).clip(min=0)

    expected = signal.ravel() @ np.asarray(network.readout.weights)
    assert np.asarray(network(row[None]))[0] == pytest.approx(expected, abs=1e-5)


def test_it_learns_what_no_linear_model_can_and_repeats():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(600, 6))
    labels = np.where(features[:, 2] * features[:, 3] > 0, "same", "opposite")

    first, second = (ConvolutionalClassifier().fit(features[:400], labels[:400]) for _ in range(2))
    assert first.score(features[400:], labels[400:]) > 0.85
    assert (first.predict_proba(features) == second.predict_proba(features)).all()
