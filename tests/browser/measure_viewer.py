"""Times the viewer on a long match and a short one. No part of the suite: name this file to run it.

uv run pytest -n0 -s tests/browser/measure_viewer.py
"""

import os
import time

import pytest
from django.db import transaction
from playwright.sync_api import expect

from tests.browser.test_viewer import Watcher
from tests.records.tables import play, table

ACTIONS = 100
_ACT = """async ([action, times]) => {
    const slider = document.querySelector(".scrubber input");
    const seek = (seq) => { slider.value = seq; slider.dispatchEvent(new Event("input")); };
    seek(Math.floor(slider.max / 2));
    for (let count = 0; count < times; count += 1) {
        if (action === "jump") seek(1 + (count * 7919) % slider.max);
        else document.querySelector('[aria-label="Next move"]').click();
        await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    }
}"""
_FETCHED = """performance.getEntriesByType("resource")
    .filter(({ name }) => name.includes("/timeline")).map((entry) => entry.encodedBodySize)"""


@pytest.fixture(scope="package")
def script_flags():
    """Scripts are compiled, as in a reader's browser."""
    return []


def main_thread_seconds(devtools):
    """Script, style, layout and paint."""
    metrics = devtools.send("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


@pytest.mark.parametrize("target_score", [500, 3000])
def test_how_long_loading_and_stepping_take(live_db, live_api, new_page, target_score):
    with transaction.atomic():
        seats = (live_api.guest(), None, None, None)
        match = table(*seats, ruleset="final_card", seed=0, target_score=target_score)
        events = play(match).version
    page = new_page(device_scale_factor=1, reduced_motion="no-preference")
    watcher, began = Watcher(page, live_db.url), time.monotonic()
    expect(watcher.open(match["id"]).slider).to_have_attribute("max", str(events))
    loaded, sizes = time.monotonic() - began, watcher.page.evaluate(_FETCHED)
    expect(watcher.button("Verified")).to_be_visible()
    print(f"\n{events:,} events, at a load average of {os.getloadavg()[0]:.1f}")
    print(f"  ready in {loaded:.1f} s; {len(sizes)} requests, {sum(sizes) / 1000:.0f} kB")
    devtools = watcher.page.context.new_cdp_session(watcher.page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    for action in ("step", "jump"):
        before = main_thread_seconds(devtools)
        watcher.page.evaluate(_ACT, [action, ACTIONS])
        print(f"  {action}: {(main_thread_seconds(devtools) - before) / ACTIONS * 1000:.1f} CPU ms")
