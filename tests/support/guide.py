"""The examples in the client reference and the developer's walk-through."""

import re
from pathlib import Path

GUIDE = Path(__file__).parents[2] / "docs/client-guide.md"
WALKTHROUGH = GUIDE.parent / "walkthroughs/developer.md"


def blocks(page=GUIDE):
    """Each fenced block, as (language, code)."""
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


def program(language, page=GUIDE):
    return "\n".join(code for written_in, code in blocks(page) if written_in == language)
