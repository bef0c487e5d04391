"""Debian's Firefox and WebKit, driven through WebDriver."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import ElementNotInteractableException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE_SECONDS = 60

# WebDriver has no log of errors in WebKit, so the page keeps one.
_WATCH_ERRORS = """
    window.faults = [];
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
    addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective));
"""
_IS_READY = """
    const [node] = arguments;
    const isStill = !node.closest("dialog")?.getAnimations().length;
    return isStill && !node.closest("[aria-disabled=true], [inert]");
"""
_HAS_SETTLED = """
    return document.getAnimations().every(
        (a) => a.playState !== "running" || a.effect.getComputedTiming().endTime === Infinity,
    );
"""
_DIALOGS_FIT = """
    return [...document.querySelectorAll("dialog[open]")]
        .map((dialog) => dialog.getBoundingClientRect())
        .every((r) => r.x >= 0 && r.y >= 0 && r.right <= innerWidth && r.bottom <= innerHeight);
"""
# With its usual toolbars, WebKit's window cannot be as narrow as a phone.
_THIN_TOOLBARS = "box * { min-width: 0; margin: 0; padding: 0; }"


def _program(name):
    return shutil.which(name) or pytest.fail(f"{name} is not on PATH: see docs/browser-code.md.")


def _firefox(_scratch):
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr")
    options.add_argument("--headless")
    options.enable_bidi = True  # a window cannot be as narrow as a phone, but a viewport can
    return webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver")))


def _webkit(scratch):
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    (scratch / "gtk-3.0").mkdir()
    (scratch / "gtk-3.0/gtk.css").write_text(_THIN_TOOLBARS)
    styled = os.environ | {"XDG_CONFIG_HOME": str(scratch)}
    service = webdriver.WebKitGTKService(_program("WebKitWebDriver"), env=styled)
    return webdriver.WebKitGTK(options, service)


ENGINES = {"firefox": _firefox, "webkit": _webkit}


class Visitor:
    def __init__(self, driver, pictures):
        self.driver, self.pictures = driver, pictures
        passing = (StaleElementReferenceException, ElementNotInteractableException)
        self._wait = WebDriverWait(driver, PATIENCE_SECONDS, 0.1, passing)

    def until(self, check, what):
        return self._wait.until(lambda _: check(), f"Never saw {what}.")

    def resize(self, width, height):
        driver = self.driver
        if driver.name == "firefox":
            size = {"width": width, "height": height}
            driver.browsing_context.set_viewport(
                context=driver.current_window_handle, viewport=size
            )
        else:
            frame = driver.execute_script("return outerHeight - innerHeight")
            driver.set_window_size(width, height + frame)
        self.until(
            lambda: driver.execute_script("return [innerWidth, innerHeight]") == [width, height],
            f"a page of {width}×{height}",
        )

    def open(self, url):
        self.driver.get(url)
        self.driver.execute_script(_WATCH_ERRORS)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector, text=""):
        def match():
            shown = (node for node in self.all(selector) if node.is_displayed())
            return next((node for node in shown if text in node.get_property("textContent")), None)

        return self.until(match, f"{selector} with {text!r}")

    def is_on(self, text):
        """With no window manager the window may lack the focus, and then `:focus` finds nothing."""
        words = "return document.activeElement.closest('button')?.textContent ?? ''"
        self.until(lambda: text in self.driver.execute_script(words), f"the focus on {text}")

    def tap(self, selector, text=""):
        def click():
            node = self.find(selector, text)
            return self.driver.execute_script(_IS_READY, node) and not node.click()

        self.until(click, f"{selector} ready for a tap")

    def check(self, name):
        """Keeps a picture, and fails on any error so far or on what overflows the screen."""
        self.until(lambda: self.driver.execute_script(_HAS_SETTLED), "the animations end")
        self.driver.save_screenshot(f"{self.pictures}-{name}.png")
        assert self.driver.execute_script("return faults") == []
        assert self.driver.execute_script("return document.body.scrollWidth <= innerWidth")
        assert self.driver.execute_script(_DIALOGS_FIT)


@contextmanager
def visiting(engine, pictures, scratch):
    driver = ENGINES[engine](scratch)
    try:
        yield Visitor(driver, pictures)
        driver.save_screenshot(f"{pictures}-last.png")  # where a failure left it
    finally:
        driver.quit()
