"""Every link, image and anchor in the docs leads somewhere, as GitHub shows them."""

import re
import subprocess
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[1]
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
# Copies of what earlier releases shipped, which never change.
FROZEN = "tests/releases/1."
# A path from the root. `/api/docs/...` and other sites' addresses have a slash before it.
ADDRESS = re.compile(r"(?<![\w/.-])docs/[\w/-]+(?:\.\w+)?(?:#[\w-]+)?")


def project_files():
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    return [
        ROOT / name for name in names if (ROOT / name).is_file() and not name.startswith(FROZEN)
    ]


@cache
def anchors(page):
    """GitHub lowers a heading, drops its punctuation, hyphenates it and numbers repeats."""
    found = set()
    tokens = MARKDOWN.parse(page.read_text("utf-8"))
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            words = (
                part.content for part in inline.children if part.type in {"text", "code_inline"}
            )
            slug = re.sub(r"[^\w -]", "", "".join(words).lower()).replace(" ", "-")
            anchor, repeats = slug, 0
            while anchor in found:
                repeats += 1
                anchor = f"{slug}-{repeats}"
            found.add(anchor)
    return found


def links(page):
    for token in MARKDOWN.parse(page.read_text("utf-8")):
        for part in token.children or []:
            if part.type in {"link_open", "image"}:
                yield part.attrGet("href") or part.attrGet("src") or ""


def is_broken(address, page):
    scheme, host, path, _, anchor = urlsplit(address)
    # An address that begins with a slash is one of the running service's.
    if scheme or host or path.startswith("/"):
        return False
    target = page.parent / unquote(path) if path else page
    if not address or not target.exists():
        return True
    return bool(anchor) and target.suffix == ".md" and unquote(anchor) not in anchors(target)


def test_links_in_markdown_lead_somewhere():
    pages = [file for file in project_files() if file.suffix == ".md"]
    found = [(page, link) for page in pages for link in links(page)]
    assert (ROOT / "README.md", "docs/images/table.png") in found
    assert [f"{page}: {link}" for page, link in found if is_broken(link, page)] == []


def test_docs_named_in_the_source_and_the_api_introduction_exist():
    found = [
        (file, address)
        for file in project_files()
        for address in ADDRESS.findall(file.read_text("utf-8", errors="ignore"))
    ]
    assert (ROOT / "docker-compose.yml", "docs/operations.md") in found
    root_page = ROOT / "README.md"
    assert [f"{file}: {name}" for file, name in found if is_broken(name, root_page)] == []


def test_a_missing_file_image_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A `turn_id`, isn't it?\n## 7-0\n## 7-0\n```\n# Code\n[x](in-code.md)\n```\n"
        "[a](#a-turn_id-isnt-it) [b](page.md#7-0-1) [c](https://example.com/gone.md)\n"
        "[d](#7-0-2) [e](#code) ![f](gone.png)\n\n| g |\n| --- |\n| [h](gone.md) |\n"
    )
    broken = [link for link in links(page) if is_broken(link, page)]
    assert broken == ["#7-0-2", "#code", "gone.png", "gone.md"]
