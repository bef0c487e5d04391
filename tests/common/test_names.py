"""Which names look alike."""

import pytest

from finalcard.common.names import skeleton, told_apart


@pytest.mark.parametrize(
    ("name", "look_alike"),
    [
        ("Ivy", "lvy"),
        ("Ivy", "IVY"),
        ("Nova", "N0va"),
        ("Nova", "Νονα"),
        ("Rex", "Rех"),
        ("Rex", "Ｒｅｘ"),
        ("Rex", "R e\u200dx\u3164"),
        ("Sam", "Sarn"),
        ("Zoe", "Zoë"),
    ],
)
def test_look_alikes_share_a_skeleton(name, look_alike):
    assert skeleton(name) == skeleton(look_alike)


def test_different_names_in_any_script_stay_as_they_are():
    names = ["Ada", "Adam", "李明", "李朋", "Олег", "Ольга", "سارة", "🃏", "🎴"]

    assert [told_apart(name, names[:n]) for n, name in enumerate(names)] == names


def test_the_number_is_one_that_nobody_has_taken():
    assert told_apart("Sam", ["sam", "Sam (2)"]) == "Sam (3)"
