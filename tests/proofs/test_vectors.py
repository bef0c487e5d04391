"""`verify` gives each published vector its published verdict. tests/javascript does the same."""

import json

import pytest

from replays import kept, reading
from replays.verify import verify
from tests.proofs import vectors

INDEX = json.loads((vectors.FOLDER / "verdicts.json").read_text())


@pytest.mark.parametrize("case", INDEX["cases"], ids=lambda case: case["name"])
def test_each_gets_its_verdict(case):
    file = reading.read((vectors.FOLDER / case["export"]).read_bytes())
    own = kept.of_document(case.get("kept", {}))

    verdict = verify(file, INDEX["keys"], own.receipts, own.sent, case.get("ledger"), own.asked)

    failure = verdict.failure
    assert (failure and {"part": failure.check, "seq": failure.seq}) == case["failure"], failure
    assert verdict.voided == case.get("voided", verdict.voided)


@pytest.mark.slow
def test_the_published_files_are_what_their_maker_writes():
    published = {path.name: path.read_text() for path in vectors.FOLDER.glob("*.json")}

    assert published == vectors.files()
