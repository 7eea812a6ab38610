"""The landing score is the one that the labelled plans give."""

import json
import subprocess
import sys

from support import PROJECT

from planfile.judge.landing import weighing


def test_the_weights_and_thresholds_are_the_fitted_ones():
    script = PROJECT / "benchmarks/fit_landing.py"
    fitted = json.loads(subprocess.check_output([sys.executable, script]))
    shipped = {"WEIGHTS": weighing.WEIGHTS, "POSSIBLE": weighing.POSSIBLE, "SURE": weighing.SURE}
    assert shipped == fitted
