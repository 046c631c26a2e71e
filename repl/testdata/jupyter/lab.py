"""Drive JupyterLab in headless Chromium as a user would, through the DevTools protocol.

Usage: lab.py CHROMIUM SCREENSHOT_FOLDER, in an empty folder, with the ravel kernel installed.
"""

import asyncio
import base64
import json
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

import nbformat
from tornado.websocket import WebSocketClientConnection, websocket_connect

PATIENCE = 120
SHIFT = 8
KEY_CODES = {"Enter": 13, "Tab": 9, "Escape": 27}
CELL = "jupyterapp.shell.currentWidget.content.activeCell"

# Each cell, with what its output must hold.
TOUR = [
    ("x := arrays.Rand(1).StandardNormal(100, 3)\nx[:3] - x.Mean(0)", "table"),
    ('plot.Line(x.Cumsum(0)).Legend("a", "b", "c").Title("Three random walks").Size(720, 240)', "img"),
    ("%%explain\nsum := arrays.Zeros(3)\nfor _, row := range x {\n\tsum += row\n}", "svg"),
    ("%%compare\ncolumn sums: for _, row := range x { sum += row } ;; x.Sum(0)", "svg"),
]


class Page:
    """One browser tab."""

    def __init__(self, socket: WebSocketClientConnection) -> None:
        self.socket = socket
        self.calls = 0

    async def call(self, method: str, **params: Any) -> Any:
        self.calls += 1
        await self.socket.write_message(json.dumps({"id": self.calls, "method": method, "params": params}))
        while (reply := json.loads(await self.socket.read_message())).get("id") != self.calls:
            pass
        return reply.get("result", {})

    async def evaluate(self, expression: str) -> Any:
        reply = await self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        return reply.get("result", {}).get("value")

    async def until(self, condition: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not await self.evaluate(f"Boolean({condition})"):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{condition}\n{await self.evaluate('document.body.innerText')}")
            await asyncio.sleep(0.1)

    async def shows(self, selector: str, text: str) -> None:
        await self.until(f"[...document.querySelectorAll({selector!r})].some(e => e.innerText.includes({text!r}))")

    async def command(self, name: str, **args: str) -> None:
        await self.evaluate(f"jupyterapp.commands.execute({name!r}, {json.dumps(args)}).then(() => null)")

    async def press(self, key: str, modifiers: int = 0) -> None:
        for kind in ("rawKeyDown", "keyUp"):
            await self.call(
                "Input.dispatchKeyEvent", type=kind, key=key, code=key, windowsVirtualKeyCode=KEY_CODES[key], modifiers=modifiers
            )

    async def type(self, text: str) -> None:
        await self.command("notebook:enter-edit-mode")
        await self.until(f"{CELL}.editor.hasFocus()")
        await self.call("Input.insertText", text=text)

    async def run(self, text: str) -> None:
        """Type into the last cell and run it, which adds the next."""
        await self.type(text)
        await self.evaluate(f"void (window.ran = {CELL})")
        await self.press("Enter", SHIFT)
        await self.until(f"window.ran !== {CELL}")

    async def save_screenshot(self, path: Path) -> None:
        await asyncio.sleep(0.5)
        path.write_bytes(base64.b64decode((await self.call("Page.captureScreenshot"))["data"]))


async def use_notebook(page: Page, shots: Path) -> None:
    await page.until("jupyterapp.shell.currentWidget.sessionContext.session.kernel.status === 'idle'")
    await page.until("!document.querySelector('#jupyterlab-splash')")
    await page.evaluate("jupyterapp.shell.collapseLeft()")
    for code, selector in TOUR:
        await page.run(code)
        await page.until(f"ran.node.querySelector('.jp-OutputArea-output :is({selector})').clientWidth > 0")
    await page.save_screenshot(shots / "light.png")

    await page.type("x.T().Cum")
    await page.press("Tab")
    await page.shows(".jp-Completer-item", "Cumprod")
    await page.save_screenshot(shots / "complete.png")
    await page.press("Escape")
    await page.type("sum(")
    await page.press("Tab", SHIFT)
    await page.shows(".jp-Tooltip", "Cumsum(axis")
    await page.save_screenshot(shots / "inspect.png")
    await page.press("Escape")
    await page.evaluate(f"{CELL}.model.sharedModel.setSource('')")

    await page.run("fmt.Println(111 * 6); for {}")
    await page.shows(".jp-OutputArea-output", "666")
    await page.command("kernelmenu:interrupt")
    await page.shows(".jp-OutputArea-output", "nterrupt")
    await page.run('var n int; fmt.Print("n? "); fmt.Scan(&n); x.Size() * n')
    await page.until("document.activeElement.matches('.jp-Stdin-input')")
    await page.call("Input.insertText", text="1001")
    await page.press("Enter")
    await page.shows(".jp-OutputArea-output", "300300")

    await page.command("apputils:change-theme", theme="JupyterLab Dark")
    await page.until("document.body.dataset.jpThemeLight === 'false' && !document.querySelector('#jupyterlab-splash')")
    await page.save_screenshot(shots / "dark.png")


@contextmanager
def running(*command: str) -> Iterator[None]:
    process = subprocess.Popen(command)
    try:
        yield
    finally:
        process.terminate()
        process.wait()


def written_file(folder: Path, pattern: str) -> str:
    """Wait for a process to say where it listens."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        for path in folder.glob(pattern):
            if text := path.read_text():
                return text
        time.sleep(0.1)
    raise TimeoutError(f"no {pattern} in {folder}")


def prepare() -> None:
    spec = {"name": "ravel", "display_name": "Go (ravel)", "language": "go"}
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()], metadata={"kernelspec": spec}), "tour.ipynb")
    settings = Path(os.environ["JUPYTER_CONFIG_DIR"], "lab/user-settings/@jupyterlab/apputils-extension")
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false", "checkForUpdates": false}')


async def main(chromium: str, shots: Path) -> None:
    prepare()
    token, profile = secrets.token_hex(), Path(".profile").absolute()
    lab = [sys.executable, "-m", "jupyterlab", "--no-browser", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    lab += [f"--IdentityProvider.token={token}", "--LabApp.extension_manager=readonly", "--log-level=WARN"]
    browser = [chromium, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync", "--log-level=3"]
    browser += ["--disable-background-networking", "--disable-component-update", "--remote-debugging-port=0"]
    browser += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", f"--user-data-dir={profile}", "about:blank"]
    if os.geteuid() == 0:
        lab.append("--allow-root")
        browser.append("--no-sandbox")
    with running(*lab), running(*browser):
        server = json.loads(written_file(Path(os.environ["JUPYTER_RUNTIME_DIR"]), "jpserver-*.json"))
        devtools = f"http://127.0.0.1:{written_file(profile, 'DevToolsActivePort').split()[0]}"
        tab = json.load(urlopen(Request(f"{devtools}/json/new?about:blank", method="PUT")))
        page = Page(await websocket_connect(tab["webSocketDebuggerUrl"]))
        await page.call("Emulation.setDeviceMetricsOverride", width=1100, height=1400, deviceScaleFactor=1, mobile=False)
        # JupyterLab has no current notebook until its tab has the focus.
        await page.call("Emulation.setFocusEmulationEnabled", enabled=True)
        await page.call("Page.navigate", url=f"{server['url']}lab/tree/tour.ipynb?token={token}")
        await use_notebook(page, shots)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], Path(sys.argv[2])))
