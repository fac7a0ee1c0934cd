"""Real headless Chromium, which reaches nothing but loopback and files."""

import os
import shutil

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

    def click_point(self, dataset, index):
        """Clicks a point of the page's first chart with the mouse."""
        script = """const chart = Chart.getChart(document.querySelector("canvas"));
            chart.canvas.scrollIntoView({block: "center"});
            const {x, y} = chart.getDatasetMeta(arguments[0]).data[arguments[1]];
            return [x - chart.width / 2, y - chart.height / 2];"""
        before = self.fragment
        x, y = self.run(script, dataset, index)
        ActionChains(self.driver, duration=0).move_to_element_with_offset(
            self.find("canvas"), round(x), round(y)
        ).click().perform()
        wait_until(lambda: self.fragment != before, "the point has opened")
        self.settle()

    def console(self):
        """What the page has logged since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]
