"""axe-core on every page in the URLconf, as whoever it is for, with a class's records on it."""

import sys
from pathlib import Path

import pytest

from benchmarks import site_map
from gradebook.accounts.setup import setup_path
from tests.accounts.routes import GUARDED, SHARED, Visitor
from tests.accounts.test_every_route import Site
from tests.conftest import unavailable

AXE = Path(sys.prefix, "node_modules", "axe-core", "axe.min.js")
LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 800}
EVERY_RULE = {"rules": {"target-size": {"enabled": True}}}  # WCAG 2.2's rule is off by default.
RULES_OF_LAYOUT = {"runOnly": ["target-size", "scrollable-region-focusable"]}
SERIOUS_VIOLATIONS = """async (options) => {
  for (const folded of document.querySelectorAll("details")) folded.open = true;
  const { violations } = await axe.run({ ...options, resultTypes: ["violations"], preload: false });
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id} (${nodes.length}): ${nodes[0].html} ${nodes[0].failureSummary}`);
}"""
FIRST_CHOICE = [Visitor.STRANGER, Visitor.STUDENT, Visitor.OWNER, Visitor.ADMIN]


@pytest.fixture
def tab(page):
    if not AXE.is_file():
        unavailable("Needs axe-core, which `./run test` installs if npm is on the PATH.")
    page.add_init_script(path=AXE)
    return page


def faults(tab):
    tab.set_viewport_size(LAPTOP)
    found = tab.evaluate(SERIOUS_VIOLATIONS, EVERY_RULE)
    tab.set_viewport_size(PHONE)
    found += [f"on a phone, {each}" for each in tab.evaluate(SERIOUS_VIOLATIONS, RULES_OF_LAYOUT)]
    if tab.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found.append("on a phone, it scrolls sideways")
    return found


def press(tab, button, then):
    tab.get_by_role("button", name=button).first.click()
    tab.get_by_text(then).first.wait_for()


def try_two_requests(tab):
    for operation in ("answers-answers_list", "classes-classes_create"):
        tab.locator(f"#operations-{operation} .opblock-summary-control").click()
        tab.locator(f"#operations-{operation} .try-out__btn").click()


def preview_a_roster(tab):
    tab.get_by_label("Students' names").fill("Student 01\nAda")
    press(tab, "Check the names", then="Update the class")


def mistype_a_word(tab):
    press(tab, "Cover it", then="Type it")
    tab.locator("#typed").fill("zzz")
    press(tab, "Check", then="Good try")


def invite_a_teacher(tab):
    tab.get_by_label("Username").fill("singh")
    press(tab, "Make their link", then="Send this to singh")


# What no address shows by itself.
NEXT_VIEWS = {
    "api-browser": try_two_requests,
    "add-students": preview_a_roster,
    "my-try": mistype_a_word,
    "teachers": invite_a_teacher,
    "new-worksheet": lambda tab: press(tab, "Make the worksheet", then="There are no words here"),
}


def pages_of(site):
    """The name, visitor and address of each route that answers a GET with a whole page."""
    for name, route in site_map.routes():
        visitor = next((each for each in FIRST_CHOICE if each in (SHARED | GUARDED)[name]), Visitor.STRANGER)
        if name != "api-browser" and (route.startswith("api/v1/") or route.endswith((".pdf", ".zip"))):
            continue
        response, body, _ = site.visit(visitor, "GET", name, route)
        if body.lstrip().startswith(b"<!doctype html"):
            yield name, visitor, response.wsgi_request.get_full_path()


def test_no_page_has_a_serious_accessibility_fault(tab, live_server, settings):
    settings.PENMARK_URL = "http://penmark.example"  # Cards need an address to print.
    tab.goto(live_server.url + setup_path())
    found = {"setup": faults(tab)}
    site = Site()
    for name, visitor, address in list(pages_of(site)):
        tab.context.clear_cookies()
        cookies = site.browsers[visitor].cookies.values()
        tab.context.add_cookies([{"name": each.key, "value": each.value, "url": live_server.url} for each in cookies])
        tab.goto(live_server.url + address)
        if name != "api-browser":  # It is empty until it has fetched the schema.
            found[name] = faults(tab)
        if name in NEXT_VIEWS:
            NEXT_VIEWS[name](tab)
            found[f"{name}, in use"] = faults(tab)

    assert {"sign-in", "class", "review", "my-work", "status", "api-browser, in use"} < set(found)
    report = [f"{name}: {fault}" for name, each in found.items() for fault in each]
    assert not report, "\n".join(report)
