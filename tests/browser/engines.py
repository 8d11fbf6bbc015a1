"""Firefox and WebKit as the system packages them, driven by Selenium. Playwright drives only its own builds of them."""

import os
import subprocess
from contextlib import contextmanager
from shutil import which

from selenium import webdriver
from selenium.webdriver.webkitgtk.service import Service as WebKitService

from tests.conftest import need

# geckodriver turns off updates and telemetry. With no name resolved, the rest reaches nothing either.
QUIET_FIREFOX = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "dom.push.connection.enabled": False,
}


@contextmanager
def firefox(folder):
    binary = need(which("firefox-esr") or which("firefox"), "Install Firefox: apt-get install firefox-esr")
    driver = need(which("geckodriver"), "geckodriver is not on PATH. conda-forge and Homebrew have it.")
    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("-headless")
    for name, value in QUIET_FIREFOX.items():
        options.set_preference(name, value)
    # Given the driver's path, Selenium downloads nothing and reports nothing.
    service = webdriver.FirefoxService(driver, env=_at_home(folder))
    with webdriver.Firefox(options, service) as browser:
        yield browser


@contextmanager
def webkit(folder):
    """WebKitGTK's MiniBrowser, which asks for nothing but the pages that it is sent to."""
    hint = (
        "Install WebKit: apt-get install webkit2gtk-driver gstreamer1.0-libav gstreamer1.0-plugins-bad xvfb"
    )
    driver = need(which("Xvfb") and which("WebKitWebDriver"), hint)
    with _screen() as display:
        service = WebKitService(driver, env=_at_home(folder) | {"DISPLAY": display, "GDK_BACKEND": "x11"})
        with webdriver.WebKitGTK(service=service) as browser:
            yield browser


def _at_home(folder):
    return {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}


@contextmanager
def _screen():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()
