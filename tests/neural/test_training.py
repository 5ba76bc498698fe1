import equinox as eqx
import jax
import numpy as np
import pytest

from samo.neural.training import EarlyStopping, train

ROWS = (np.zeros((10, 1), "f4"),)


class Point(eqx.Module):
    position: jax.Array
    idle: jax.Array
    count: jax.Array


START = Point(*map(jax.device_put, (np.float32(0), np.float32(1), np.int32(3))))


def slope(point, key, rows):
    """Adam moves the position by the learning rate in every step."""
    return -point.position


def noise(point, key, rows):
    return point.position * jax.random.rademacher(key, ())


def idle(point):
    return point.idle


def descend(loss=slope, seed=0, **settings):
    return train(START, loss, ROWS, steps=20, learning_rate=0.05, seed=seed, **settings)


def test_it_stops_when_patience_runs_out_and_gives_the_best_epoch():
    seen = []

    def validation_loss(point):
        seen.append(float(point.position))
        return abs(seen[-1] - 3)

    best = descend(epochs=100, stopping=EarlyStopping(validation_loss, patience=2))
    assert seen == pytest.approx([1, 2, 3, 4, 5], abs=1e-3)
    assert best.position == seen[2]


def test_weight_decay_is_decoupled_and_spares_integers_and_frozen_parts():
    decayed = descend(weight_decay=0.1)
    assert (decayed.idle, decayed.count) == (pytest.approx((1 - 0.05 * 0.1) ** 20), 3)
    assert descend(weight_decay=0.1, frozen=idle).idle == 1


def test_every_step_has_its_own_randomness_which_the_seed_decides():
    first, again, other = (float(descend(noise, seed, epochs=10).position) for seed in (0, 0, 1))
    assert first == again != other
    assert abs(first) < 3  # one key for all the steps would end at 10
