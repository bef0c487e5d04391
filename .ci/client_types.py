"""Rewrites the Python client's types from the OpenAPI document."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
TYPES = ROOT / "client/finalcard_client/types.py"
HEADER = '"""The API\'s types. `.ci/client_types.py` generates them from the OpenAPI document."""'


def source(document: dict[str, Any]) -> str:
    """One TypedDict for each schema: a TypedDict cannot say what `allOf` narrows."""
    schemas = json.loads(json.dumps(document["components"]["schemas"]))
    for schema in schemas.values():
        schema.pop("allOf", None)
        later = schema.get("anyOf", [{}])[-1]
        for field in later.get("properties", {}).values():
            if field.pop("not", None):
                # A placeholder and not `str`, or no checker could narrow the union by its tag.
                field["enum"], later["title"] = ["(unknown)"], "Unknown"
    made = _run(
        "datamodel_code_generator",
        *("--input-file-type=openapi", "--output-model-type=typing.TypedDict"),
        *("--target-python-version=3.11", "--no-use-closed-typed-dict", "--no-formatters"),
        *("--naming-strategy=parent-prefixed", "--use-title-as-name", "--use-schema-description"),
        f"--custom-file-header={HEADER}",
        given=json.dumps(document | {"paths": {}, "components": {"schemas": schemas}}),
    )
    name = f"--stdin-filename={TYPES}"
    tidied = _run("ruff", "check", "--fix-only", "--quiet", name, given=made)
    return _run("ruff", "format", name, given=tidied)


def _run(module: str, *arguments: str, given: str = "") -> str:
    command = [sys.executable, "-m", module, *arguments]
    return subprocess.check_output(command, input=given, encoding="utf-8", cwd=ROOT)


if __name__ == "__main__":
    today = json.loads(_run("finalcard", "spectacular", "--format=openapi-json"))
    TYPES.write_text(source(today), "utf-8")
