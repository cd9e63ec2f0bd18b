"""One tab of headless Firefox, driven over Marionette, with no name lookups."""

import json
import os
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

from tests.harness.command import PATIENCE, plain_environment, wait_until

PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}


class Firefox:
    """Runs until its `with` block ends."""

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="firefox-", ignore_cleanup_errors=True)
        profile = Path(self._folder.name)
        lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
        (profile / "user.js").write_text("".join(lines))
        self._process = subprocess.Popen(
            ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile],
            env={**plain_environment(), "HOME": str(profile)},
            start_new_session=True,
        )
        port_file = profile / "MarionetteActivePort"
        port = wait_until(lambda: port_file.exists() and port_file.read_text(), "Firefox listens")
        self._socket = socket.create_connection(("127.0.0.1", int(port)), PATIENCE)
        self._stream = self._socket.makefile("rb")
        self._receive()
        self._call("WebDriver:NewSession")
        return self

    def __exit__(self, *_):
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._stream.close()
        self._socket.close()
        self._folder.cleanup()

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def _call(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self._socket.sendall(b"%d:%s" % (len(message), message))
        _, _, error, result = self._receive()
        if error:
            raise AssertionError(f"{command}: {error['message']}")
        return result

    def open(self, file, fragment=""):
        for url in ["about:blank", Path(file).resolve().as_uri() + fragment]:
            self._call("WebDriver:Navigate", url=url)

    def evaluate(self, script):
        return self._call("WebDriver:ExecuteScript", script=f"return {script}", args=[])["value"]

    def texts(self, selector):
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{nodes}.map(node => node.textContent)")
