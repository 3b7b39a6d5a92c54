"""`/docs` in a real browser."""

from playwright.sync_api import expect, sync_playwright


def test_a_request_sent_from_the_page_is_answered_with_nothing_from_outside(server, program):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        addresses, errors = [], []
        page.on("request", lambda request: addresses.append(request.url))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto(f"{server.url}/docs")
        operation = page.locator("#operations-plots-classify")
        operation.locator(".opblock-summary-control").click()
        operation.get_by_role("button", name="Execute").click()
        expect(operation.locator(".live-responses-table")).to_contain_text('"verdict": "signal"', timeout=30_000)
    assert not errors
    assert all(address.startswith((f"{server.url}/", "data:", "blob:")) for address in addresses)
