"""A real browser, driven as a user would, whose sound runs on a clock that the test moves."""

import os
import shutil

import pytest
from chromium import FLAGS
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

WIDE, PHONE = 1280, 375
_PATIENCE = 120  # seconds
# The page makes its audio context and its timer only when it first plays.
_RIG = """
window.rig = { now: 0, oscillators: [], timers: new Map(), errors: [] };
addEventListener("error", (event) => rig.errors.push(event.message));
window.setInterval = (tick) => { rig.timers.set(tick, tick); return tick; };
window.clearInterval = (tick) => rig.timers.delete(tick);
window.setTimeout = () => {};
window.AudioContext = class extends OfflineAudioContext {
  constructor() { super(1, 8000 * 4, 8000); rig.context = this; }
  get currentTime() { return rig.now; }
  resume() {}
  createOscillator() {
    const made = super.createOscillator(), start = made.start.bind(made);
    made.start = (time) => {
      rig.oscillators.push([time, Math.round(69 + 12 * Math.log2(made.frequency.value / 440))]);
      start(time);
    };
    return made;
  }
};
"""
_ADVANCE = """
const [seconds, done] = arguments, until = rig.now + seconds;
while (rig.now < until) {
  rig.now = Math.min(rig.now + 0.05, until);
  [...rig.timers.values()].forEach((tick) => tick());
}
requestAnimationFrame(() => requestAnimationFrame(() => done()));
"""


def _programs(*choices):
    found = [next(filter(None, map(shutil.which, names.split())), None) for names in choices]
    if not all(found):
        pytest.skip(f"needs {' and '.join(names.split()[0] for names in choices)} on PATH")
    return found


def _chromium(downloads):
    program, driver = _programs("chromium", "chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in FLAGS:
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def _firefox(downloads):
    program, driver = _programs("firefox firefox-esr", "geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program, True
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


class Browser:
    """Chromium, or Firefox if SYMSEG_TEST_BROWSER says so."""

    def __init__(self, downloads):
        self._is_firefox = os.environ.get("SYMSEG_TEST_BROWSER") == "firefox"
        self._downloads = downloads
        self.driver = (_firefox if self._is_firefox else _chromium)(downloads)
        self.driver.set_script_timeout(_PATIENCE)
        self.js = self.driver.execute_script

    def resize(self, width, height=800):
        size = {"width": width, "height": height}
        if self._is_firefox:
            tab = self.driver.current_window_handle
            self.driver.browsing_context.set_viewport(context=tab, viewport=size)
        else:
            metrics = size | {"deviceScaleFactor": 1, "mobile": False}
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def open(self, page):
        self.driver.get(page.as_uri())
        self.js(_RIG)

    def reload(self):
        self.driver.refresh()
        self.js(_RIG)

    def follow(self, action):
        """Do what leads to another page, and wait for it."""
        assert self.js("return rig.errors") == []
        action()
        self.until(lambda: self.js("return !window.rig && document.readyState === 'complete'"))
        self.js(_RIG)

    def until(self, condition):
        # A script fails if its page is left meanwhile.
        wait = WebDriverWait(self.driver, _PATIENCE, 0.02, [WebDriverException])
        return wait.until(lambda _: condition())

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def text(self, selector):
        return self.texts(selector)[0]

    def texts(self, selector):
        return self.js(
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)",
            selector,
        )

    def point(self, selector, x=0.5, y=0.5, index=0):
        """A place in the window, at these shares of an element that is first brought into view."""
        script = """
            const [selector, x, y, index] = arguments;
            const found = [...document.querySelectorAll(selector)].at(index);
            const seen = found.getBoundingClientRect();
            const covered = document.getElementById("panel")?.getBoundingClientRect().bottom ?? 0;
            if (!found.closest("#panel") && (seen.top < covered || seen.bottom > innerHeight))
              found.scrollIntoView({ block: "center" });
            const box = found.getBoundingClientRect();
            return [box.left + x * box.width, box.top + y * box.height].map(Math.round);
        """
        return self.js(script, selector, x, y, index)

    def drag(self, *points):
        chain = ActionChains(self.driver, duration=0)
        pointer = chain.w3c_actions.pointer_action
        pointer.move_to_location(*points[0]).pointer_down()
        for point in points[1:]:
            pointer.move_to_location(*point)
        pointer.pointer_up()
        chain.perform()

    def click(self, selector, *place, **named):
        self.drag(self.point(selector, *place, **named))

    def press(self, *keys, holding=()):
        chain = ActionChains(self.driver, duration=0)
        for key in holding:
            chain.key_down(key)
        chain.send_keys(*keys)
        for key in holding:
            chain.key_up(key)
        chain.perform()

    def advance(self, seconds):
        self.driver.execute_async_script(_ADVANCE, seconds)

    def heard(self):
        """The time and pitch of each note that was scheduled since the last call."""
        return [tuple(note) for note in self.js("return rig.oscillators.splice(0)")]

    def loudness(self):
        """The peak of the first four seconds, as the browser renders them."""
        return self.driver.execute_async_script(
            """rig.context.startRendering().then((sound) => arguments[0](
                 sound.getChannelData(0).reduce((peak, value) => Math.max(peak, value), 0)))"""
        )

    def save_labels(self, target):
        self.press("s", holding=[Keys.CONTROL]) if self.texts("#sheet") else self.click("#save")
        saved = self._downloads / "labels.csv"
        self.until(lambda: [*self._downloads.iterdir()] == [saved] and saved.stat().st_size)
        return saved.rename(target)
