"""/api/docs, in a real browser."""

from playwright.sync_api import expect

# Swagger UI draws only the part of a long list that is near the screen.
SCROLLING_THROUGH = """async () => {
    const shown = {};
    for (let top = 0; top < document.documentElement.scrollHeight; top += innerHeight / 2) {
        scrollTo(0, top);
        for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
        for (const row of document.querySelectorAll(".opblock")) {
            const method = row.querySelector(".opblock-summary-method").textContent;
            const { path } = row.querySelector("[data-path]").dataset;
            shown[`${method} ${path}`] = scrollY + row.getBoundingClientRect().top;
        }
    }
    return shown;
}"""


def test_it_shows_every_operation_and_loads_nothing_from_another_host(live, live_api, new_page):
    paths = live_api.read(f"{live.url}/api/schema")["paths"]
    page, requested = new_page(), []
    page.on("request", lambda request: requested.append(request.url))

    page.goto(f"{live.url}/api/docs")

    expect(page.locator(".opblock").first).to_be_visible()
    shown = page.evaluate(SCROLLING_THROUGH)
    assert shown.keys() == {f"{way.upper()} {path}" for path in paths for way in paths[path]}
    page.evaluate("(top) => scrollTo(0, top)", shown["GET /api/v1/rulesets"])
    operation = page.locator(".opblock", has=page.locator('[data-path="/api/v1/rulesets"]'))
    operation.locator(".opblock-summary-control").click()
    operation.get_by_role("button", name="Try it out").click()
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text("scuffed")
    assert [url for url in requested if not url.startswith((f"{live.url}/", "data:"))] == []
