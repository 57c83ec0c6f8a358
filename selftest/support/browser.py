"""Headless Chromium, driven through its DevTools pipe, so that no port is opened and no package is needed."""

import base64
import fcntl
import json
import os
import select
import shutil
import subprocess
import tempfile

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--no-proxy-server",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"]
PATIENCE = 120


def _find_chromium():
    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not found:
        raise RuntimeError("chromium is not in PATH. `scripts/ci/install-packages.sh selftest` installs it")
    return found


def _as_descriptors_3_and_4(commands, replies):
    for number, descriptor in enumerate([fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (commands, replies)], 3):
        os.dup2(descriptor, number)


class Browser:
    """One tab. `events` holds what the page did since it was opened."""

    def __init__(self):
        self._profile = tempfile.mkdtemp(prefix="clconform-browser-")
        their_commands, self._commands = os.pipe()
        self._replies, their_replies = os.pipe()
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        self._process = subprocess.Popen(
            [_find_chromium(), *FLAGS, *as_root, f"--user-data-dir={self._profile}", "about:blank"],
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, close_fds=False,
            preexec_fn=lambda: _as_descriptors_3_and_4(their_commands, their_replies))
        os.close(their_commands)
        os.close(their_replies)
        self._received, self._calls, self._session, self.events = b"", 0, {}, []
        tab = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", targetId=tab["targetId"], flatten=True)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def close(self):
        os.close(self._commands)  # on which it quits
        try:
            self._process.wait(PATIENCE)
        finally:
            self._process.kill()
            os.close(self._replies)
            shutil.rmtree(self._profile, ignore_errors=True)

    def _receive(self):
        while b"\0" not in self._received:
            more = select.select([self._replies], [], [], PATIENCE)[0] and os.read(self._replies, 1 << 20)
            if not more:
                raise RuntimeError("Chromium ended or stopped answering")
            self._received += more
        text, _, self._received = self._received.partition(b"\0")
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        if message.get("method") == "Page.javascriptDialogOpening":
            raise AssertionError(f"the page opened a dialog: {message}")
        return message

    def call(self, method, **parameters):
        self._calls += 1
        command = {"id": self._calls, "method": method, "params": parameters, **self._session}
        os.write(self._commands, json.dumps(command).encode() + b"\0")
        while (reply := self._receive()).get("id") != self._calls:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path, width=1200, height=900, scheme="light", media="screen", scripts=True):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia", media=media,
                  features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self._receive()

    def value(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{expression}: {reply['result']}")
        return reply["result"].get("value")

    def visible(self, selector):
        """The text of each matching element that a reader can see."""
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})]"
                          ".filter(e => e.checkVisibility()).map(e => e.innerText.trim())")

    def click(self, selector):
        self.value(f"document.querySelector({json.dumps(selector)}).click()")

    def type(self, selector, text):
        self.value(f"document.querySelector({json.dumps(selector)}).select()")
        self.call("Input.insertText", text=text)

    def picture(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def pdf(self):
        return base64.b64decode(self.call("Page.printToPDF")["data"])
