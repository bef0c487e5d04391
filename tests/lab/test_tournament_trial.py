from lab.trials import tournaments

# The strong win three rounds in five against anybody else.
WINNERS = {
    ("strong", "strong"): [0, 1],
    ("strong", "smart"): [0, 0, 0, 1, 1],
    ("smart", "strong"): [1, 1, 1, 0, 0],
    ("smart", "smart"): [0, 1],
}


def test_the_intervals_hold_the_truth_about_nineteen_times_in_twenty():
    found = tournaments.coverage(WINNERS, ["strong", *["smart"] * 3], 60, 200, "0")

    assert 0.93 <= found.covered <= 0.975
    assert found.wrongly <= 0.05
