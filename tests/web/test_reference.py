from playwright.sync_api import expect


def test_the_reference_shows_every_route_and_can_try_one(sit, service):
    """`sit` also fails the test if the page breaks its policy, as by asking another host."""
    page = sit(painted=True).page
    document = service.client.get(service.client.base_url.join("/openapi.json"))
    page.goto("/docs#/Players/register")
    expect(page.locator(".opblock")).to_have_count(sum(map(len, document.json()["paths"].values())))
    expect(page.locator(".is-open .body-param__example")).to_contain_text("Lucky Otter")
    page.locator("button", has_text="Try it out").click()
    page.locator("button", has_text="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"token": "wn_')
