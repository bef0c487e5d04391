"""The documented limits are the enforced ones."""

from pathlib import Path

from finalcard.common import limits


def test_every_rate_and_quota_is_documented_with_its_numbers():
    page = Path("docs/limits.md").read_text()
    enforced = [v for v in vars(limits).values() if isinstance(v, limits.Rate | limits.Quota)]

    assert enforced
    assert [what for what, a, b in enforced if f"| {what} | {a:,} | {b:,} |" not in page] == []
