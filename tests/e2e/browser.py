"""Real headless Chromium, which reaches nothing but loopback and files."""

import os
import re
import shutil
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By

from harness import wait_until

FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--window-size=1400,1000",
]


class Browser:
    def __init__(self, profile):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        for flag in [*FLAGS, *as_root, f"--user-data-dir={profile}"]:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        options.accept_insecure_certs = True
        options.ignore_local_proxy_environment_variables()
        service = Service(shutil.which("chromedriver"))
        self.driver = webdriver.Chrome(service=service, options=options)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def settle(self):
        """Waits until the view that the address names is shown, with nothing still loading."""
        script = """const done = arguments[0];
            setTimeout(() => done(!document.querySelector("[aria-busy]")), 10);"""
        wait_until(lambda: self.driver.execute_async_script(script), "the view has loaded")

    def open(self, url):
        self.driver.get(url)
        self.settle()

    def go(self, fragment):
        self.open(self.driver.current_url.partition("#")[0] + "#" + fragment)

    def reload(self):
        self.driver.refresh()
        self.settle()

    def back(self):
        self.driver.back()
        self.settle()

    def wait_for(self, selector, pattern):
        return wait_until(lambda: re.search(pattern, self.text(selector)), f"it shows {pattern}")

    @contextmanager
    def as_phone(self):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": 400, "height": 800, "deviceScaleFactor": 1, "mobile": False,
        })
        try:
            yield
        finally:
            self.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    @property
    def top(self):
        return self.run("return Math.round(scrollY)")

    def scroll_to(self, selector):
        self.run("arguments[0].scrollIntoView({block: 'center'})", self.find(selector))
        return self.top

    @property
    def fragment(self):
        return self.driver.current_url.partition("#")[2]

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.run(script, selector)

    def text(self, selector="main"):
        return "\n".join(self.texts(selector))

    def rows(self, selector):
        script = """return [...document.querySelectorAll(arguments[0] + " tbody tr")]
            .filter((row) => !row.closest("td"))
            .map((row) => [...row.cells].map((cell) => cell.textContent))"""
        return self.run(script, selector)

    def click(self, selector):
        self.find(selector).click()
        self.settle()

    def follow(self, text):
        self.driver.find_element(By.PARTIAL_LINK_TEXT, text).click()
        self.settle()

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()
        self.settle()

    def paste(self, text):
        """Into whatever has the focus."""
        self.driver.execute_cdp_cmd("Input.insertText", {"text": text})
        self.settle()

    def chart_data(self, chart=0):
        """Each dataset's data, with where on the canvas each is drawn as `at`."""
        script = """const chart = Chart.getChart(document.querySelectorAll("canvas")[arguments[0]]);
            return chart.data.datasets.map(({data}, i) => data.map((datum, j) => {
                const {x, y} = chart.getDatasetMeta(i).data[j];
                return {...datum, at: [x - chart.width / 2, y - chart.height / 2]};
            }));"""
        return self.run(script, chart)

    def point_at(self, at, chart=0):
        """Actions that start with the mouse there on a chart."""
        canvas = self.driver.find_elements(By.CSS_SELECTOR, "canvas")[chart]
        self.run("arguments[0].scrollIntoView({block: 'center'})", canvas)
        return ActionChains(self.driver, duration=0).move_to_element_with_offset(
            canvas, *map(round, at))

    def click_at(self, at, chart=0):
        before = self.fragment
        self.point_at(at, chart).click().perform()
        wait_until(lambda: self.fragment != before, "the point has opened")
        self.settle()

    def console(self):
        """What the page has logged since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]
