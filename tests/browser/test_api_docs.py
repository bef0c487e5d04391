"""/api/docs, in a real browser."""

from playwright.sync_api import expect


def test_it_shows_every_operation_and_loads_nothing_from_another_host(live, live_api, new_page):
    paths = live_api.read(f"{live.url}/api/schema")["paths"]
    page, requested = new_page(), []
    page.on("request", lambda request: requested.append(request.url))

    page.goto(f"{live.url}/api/docs")

    expect(page.locator(".opblock")).to_have_count(sum(map(len, paths.values())))
    operation = page.locator(".opblock", has=page.locator('[data-path="/api/v1/rulesets"]'))
    operation.locator(".opblock-summary-control").click()
    operation.get_by_role("button", name="Try it out").click()
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text("scuffed")
    assert [url for url in requested if not url.startswith((f"{live.url}/", "data:"))] == []
