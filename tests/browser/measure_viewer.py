"""Times the viewer on a long match and a short one. No part of the suite: name this file to run it.

uv run pytest -s tests/browser/measure_viewer.py
"""

import os
import time
from statistics import median, quantiles

import pytest
from django.db import transaction
from playwright.sync_api import expect

from tests.browser.test_viewer import Watcher
from tests.records.tables import play, table

# Script and layout for each action. A frame is painted between actions, and is not counted.
_TIMES = """async (action) => {
    const slider = document.querySelector(".scrubber input"), times = [];
    const seek = (seq) => { slider.value = seq; slider.dispatchEvent(new Event("input")); };
    seek(Math.floor(slider.max / 2));
    for (let count = 0; count < 200; count += 1) {
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        const began = performance.now();
        if (action === "jump") seek(1 + (count * 7919) % slider.max);
        else document.querySelector('[aria-label="Next move"]').click();
        document.body.offsetHeight;
        times.push(performance.now() - began);
    }
    return times;
}"""
_FETCHED = """performance.getEntriesByType("resource")
    .filter(({ name }) => name.includes("/timeline")).map((entry) => entry.encodedBodySize)"""


@pytest.mark.parametrize("target_score", [500, 3000])
def test_how_long_loading_and_stepping_take(live_db, live_api, new_page, target_score):
    with transaction.atomic():
        seats = (live_api.guest(), None, None, None)
        match = table(*seats, ruleset="final_card", seed=0, target_score=target_score)
        events = play(match).version
    watcher, began = Watcher(new_page(), live_db.url), time.monotonic()
    expect(watcher.open(match["id"]).slider).to_have_attribute("max", str(events))
    loaded, sizes = time.monotonic() - began, watcher.page.evaluate(_FETCHED)
    expect(watcher.button("Verified")).to_be_visible()
    print(f"\n{events:,} events, at a load average of {os.getloadavg()[0]:.1f}")
    print(f"  ready in {loaded:.1f} s; {len(sizes)} requests, {sum(sizes) / 1000:.0f} kB")
    for action in ("step", "jump"):
        times = watcher.page.evaluate(_TIMES, action)
        print(f"  {action}: median {median(times):.1f} ms, p95 {quantiles(times, n=20)[-1]:.1f} ms")
