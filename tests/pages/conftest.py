import pytest
from browser import PHONE, WIDE, Browser


@pytest.fixture(scope="session")
def _browser(tmp_path_factory):
    shared = Browser(tmp_path_factory.mktemp("downloads"))
    yield shared
    shared.driver.quit()


@pytest.fixture
def browser(_browser):
    _browser.resize(WIDE)
    yield _browser
    assert _browser.js("return rig.errors") == []
    assert _browser.js("return performance.getEntriesByType('resource').length") == 0


@pytest.fixture(params=[WIDE, PHONE], ids=["wide", "phone"])
def either_width(browser, request):
    browser.resize(request.param)
    return browser
