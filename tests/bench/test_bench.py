"""The benchmark runs. What it finds is not asserted, since a test must not depend on speed."""

from tests.stack.support import User


def test_a_quick_run_prints_every_figure_with_its_target(tmp_path):
    printed = User(tmp_path).succeeds("bench", "--quick").stdout

    assert (printed.count("  measured: "), printed.count("  target: ")) == (16, 15)
