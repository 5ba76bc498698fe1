import numpy as np
import pytest

from samo.evaluation.significance import holm, paired_p_value


def test_six_leads_of_one_sign_have_the_exact_p_value():
    assert paired_p_value(np.arange(1.0, 7)) == pytest.approx(2 / 2**6)


def test_relatives_count_once():
    assert paired_p_value(np.ones(30), groups=np.arange(30) % 3) == pytest.approx(2 / 2**3)


@pytest.mark.parametrize("leads", [[0.5], [0, 0, 0], [1, -1, 2, -2]])
def test_no_evidence_gives_one(leads):
    assert paired_p_value(np.array(leads, float)) == 1


def test_holm_keeps_the_order():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
