"""Each option is read in one module, so a house rule has one place to look."""

import ast
from pathlib import Path

import pytest

import finalcard.engine
from finalcard.engine.options import OPTION_TYPES

MODULES = {
    path.stem: ast.parse(path.read_text())
    for path in Path(finalcard.engine.__file__).parent.glob("*.py")
    if path.stem != "setup"  # which only checks their values
}


def reads(module, option):
    return any(
        isinstance(node, ast.Attribute)
        and node.attr == option
        and ast.unparse(node.value).endswith("options")
        for node in ast.walk(module)
    )


@pytest.mark.parametrize("option", OPTION_TYPES)
def test_an_option_is_read_only_by_the_module_that_says_it_is_its_home(option):
    readers = [name for name, module in MODULES.items() if reads(module, option)]
    homes = [
        name
        for name, module in MODULES.items()
        if f"`{option}`" in ast.get_docstring(module).partition("Home of")[2]
    ]
    assert len(readers) == 1
    assert readers == homes


def test_evolve_reads_no_option():
    nodes = ast.walk(MODULES["evolve"])
    assert "options" not in [node.attr for node in nodes if isinstance(node, ast.Attribute)]
