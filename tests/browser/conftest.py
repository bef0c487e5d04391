"""Real Chromium: one browser for the run, and pages that fail their test on any console error."""

import re
import shutil
from uuid import uuid4

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.desk import cases

SIZES = {"phone": {"width": 390, "height": 844}, "desktop": {"width": 1280, "height": 800}}
PATIENCE_MS = 30_000
# The headless shell comes first: the full browser also draws its own toolbar for every page.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
# A test needs no time to see a control, so the holds of `ui/taps.js` end at once. This outlasts a
# clock that is installed later.
WITHOUT_HOLDS = """{
    const real = setTimeout;
    const hurrying = (wait) => (work, ...rest) =>
        work.name === "releaseTaps" ? real(work) : wait(work, ...rest);
    let hurried = hurrying(real);
    const set = (wait) => (hurried = hurrying(wait));
    Object.defineProperty(window, "setTimeout", { get: () => hurried, set });
}"""


@pytest.fixture(scope="package")
def script_flags():
    """A page lives too briefly in a test to repay compiling its scripts."""
    return ["--js-flags=--jitless"]


@pytest.fixture(scope="package")
def browser(script_flags):
    """Playwright's event loop counts as running for as long as this lives.

    Django takes that for async code and refuses the ORM, hence the variable. The scope is the
    package, so that tests elsewhere can run event loops of their own.
    """
    chromium = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if not chromium:
        pytest.fail(f"The browser tests need one of these on PATH: {', '.join(PROGRAMS)}.")
    expect.set_options(timeout=PATIENCE_MS)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        # Without a real GPU, drawing in software is far cheaper than emulating one.
        cheaply = ["--disable-gpu", *script_flags]
        launched = playwright.chromium.launch(executable_path=chromium, args=cheaply)
        yield launched
        launched.close()


@pytest.fixture(params=list(SIZES))
def size(request):
    """Runs a test once on a phone and once on a desktop."""
    return request.param


@pytest.fixture
def new_page(browser):
    """`new_page("phone")` gives a page with storage of its own, as a separate person would have.

    Chromium logs every 4xx or failed request as a console error. A test that provokes one names it
    with `expected`, a regular expression. With `holds`, a control that has just come ignores taps,
    as it does for people. Other keywords go to Playwright's `new_context`.
    """
    contexts, errors = [], []

    def open_page(size="desktop", *, expected=None, holds=False, **options):
        def note(text):
            if not (expected and re.search(expected, text)):
                errors.append(text)

        def note_console(message):
            if message.type == "error":
                note(f"{message.text} ({message.location['url']})")

        defaults = {"viewport": SIZES[size], "has_touch": size == "phone"}
        # The layout is the same at half the pixel density, and drawing it is far cheaper.
        cheaply = {"reduced_motion": "reduce", "device_scale_factor": 0.5}
        context = browser.new_context(**defaults | cheaply | options)
        contexts.append(context)
        if not holds:
            context.add_init_script(WITHOUT_HOLDS)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", note_console)
        context.on("weberror", lambda failure: note(str(failure.error)))
        return context.new_page()

    yield open_page
    found = list(errors)
    for context in contexts:
        context.close()
    assert not found, "The console showed errors:\n" + "\n".join(found)


@pytest.fixture(scope="session")
def axe():
    """`axe(page)` fails on any serious or critical accessibility finding."""
    script = Axe().axe_script
    # Preloading copies the style sheets into inline ones, which the pages' policy refuses.
    options = {"preload": False, "resultTypes": ["violations"]}

    def check(page):
        # The script is large and so are its results, so neither crosses more than it must.
        if not page.evaluate("'axe' in window"):
            page.evaluate(script)
        violations = page.evaluate("async (how) => (await axe.run(how)).violations", options)
        findings = [
            f"{violation['id']} at {node['target']}: {node['failureSummary']}"
            for violation in violations
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
        assert not findings, f"axe on {page.url}:\n" + "\n".join(findings)

    return check


@pytest.fixture
def admin_page(live_db, new_page):
    def signed_in(size, **options):
        user = cases.staff_member(f"judge-{uuid4().hex[:6]}", cases.PASSWORD)
        page = new_page(size, expected="favicon", **options)
        page.goto(f"{live_db.url}/admin/")
        page.get_by_label("Username").fill(user.username)
        page.get_by_label("Password").fill(cases.PASSWORD)
        page.get_by_role("button", name="Log in").click()
        return page

    return signed_in
