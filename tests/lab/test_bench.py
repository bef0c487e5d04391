"""The benchmark runs. What it finds is not asserted, since a test must not depend on speed."""

from tests.stack.support import User


def test_a_quick_run_prints_each_figure_with_its_baseline_and_target(tmp_path):
    printed = User(tmp_path).succeeds("bench", "--quick", "moves", "rebuild").stdout

    assert [printed.count(f"  {line}: ") for line in ("measured", "baseline", "target")] == [4] * 3
