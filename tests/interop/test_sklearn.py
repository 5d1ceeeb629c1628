import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import submodsum as ss

checks = pytest.importorskip("sklearn.utils.estimator_checks")

from submodsum.interop import SubsetSelector  # noqa: E402

# These ask for one row out for each row in, or for rows that are treated one by one.
BEYOND_A_ROW_SELECTOR = {
    "check_transformer_general",
    "check_transformer_data_not_an_array",
    "check_methods_sample_order_invariance",
    "check_methods_subset_invariance",
}


@pytest.mark.filterwarnings("ignore")
def test_check_estimator_passes_as_far_as_a_row_selector_can():
    selector = SubsetSelector(3, method="lazy")
    results = checks.check_estimator(selector, on_fail=None)
    assert len(results) > 40
    assert {r["check_name"] for r in results if r["status"] == "failed"} == BEYOND_A_ROW_SELECTOR


def test_rows_and_targets_stay_together_with_their_labels():
    frame = pd.DataFrame(np.random.default_rng(0).random((90, 3)), index=range(100, 190))
    selector = SubsetSelector(5, options={"metric": "rbf"})
    rows, targets = selector.fit_resample(frame, frame[0])
    expected = ss.maximize(ss.FacilityLocation.from_features(frame, "rbf"), 5).labels
    assert list(rows.index) == list(targets.index) == selector.labels_ == expected
    assert selector.transform(frame).equals(rows)
    assert list(selector.transform(frame[::-1]).index) == expected


@pytest.mark.filterwarnings("ignore")
def test_the_digits_recipe_beats_a_random_choice(tmp_path):
    pytest.importorskip("matplotlib")
    from recipes.select_digits import main

    done = CliRunner().invoke(main, ["-o", str(tmp_path / "digits.png"), "--trials", "2"])
    _, facility, _, random = (
        line.replace("%", "").split()[-8:] for line in done.output.splitlines()
    )
    assert (np.array(facility[:4], float) > np.array(random[:4], float)).all()
    assert (tmp_path / "digits.png").read_bytes().startswith(b"\x89PNG")
