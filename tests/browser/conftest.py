"""JupyterLab, started as its users start it, in headless Chromium.

HELDOUT_CHROMIUM names the browser if it is not on PATH. HELDOUT_SCREENSHOTS names a folder for pictures.
"""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.grading.classroom import BIN, ENVIRONMENT

CHROMIUM = os.environ.get("HELDOUT_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture
def page():
    if not CHROMIUM:
        pytest.skip("the browser tests need Chromium, which is not installed")
    api = pytest.importorskip("playwright.sync_api")
    api.expect.set_options(timeout=30_000)
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = browser.new_context(viewport={"width": 1280, "height": 900}).new_page()
        page.set_default_timeout(30_000)
        yield page
        screenshot(page, "last")
        browser.close()


def screenshot(target, name):
    if folder := os.environ.get("HELDOUT_SCREENSHOTS"):
        target.screenshot(path=Path(folder, f"{name}.png"))


@contextmanager
def lab(command, folder, home, port=0):
    """Gives the address at which `heldout COMMAND` is serving."""
    with socket.create_server(("127.0.0.1", port)) as spare:
        port = spare.getsockname()[1]
    options = ["--no-browser", "--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token=test"]
    options += ["--LabApp.news_url=", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    (settings := home / "lab/user-settings/@jupyterlab/apputils-extension").mkdir(parents=True, exist_ok=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    server = subprocess.Popen(
        [BIN / "heldout", *command.split(), *(f"--lab={option}" for option in options)],
        cwd=folder,
        env=ENVIRONMENT
        | {"JUPYTER_CONFIG_DIR": str(home), "JUPYTER_DATA_DIR": str(home), "PATH": os.defpath},
    )
    try:
        while server.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/?token=test"
    finally:
        server.terminate()
        with suppress(subprocess.TimeoutExpired):
            server.wait(20)  # it can hang if a kernel was still starting
        server.kill()
