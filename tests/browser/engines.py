"""WebKit, which every iPhone runs, and Firefox, through Selenium."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from harness import SETTLED
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait
from servers import need


@contextmanager
def screen():
    command = [need("Xvfb", "xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def webkit():
    program = need("WebKitWebDriver", "webkit2gtk-driver")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    with screen() as display:
        service = webdriver.WebKitGTKService(program, env=os.environ | {"DISPLAY": display})
        with webdriver.WebKitGTK(options, service) as driver:
            yield driver


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = need("firefox-esr", "firefox-esr")
    options.add_argument("--headless")
    service = webdriver.FirefoxService(need("geckodriver", "geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield driver


def until(driver, script):
    """Wait for a JavaScript expression to hold, and return it."""
    wait = WebDriverWait(driver, 60, poll_frequency=0.04)
    return wait.until(lambda _: driver.execute_script(f"return {script}"), script)


def settle(driver):
    until(driver, SETTLED)
