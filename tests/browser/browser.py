"""Opens local files in a headless Chromium, which it drives through the DevTools protocol."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

# Chromium reads commands from descriptor 3 and answers on 4. Its sandbox does not start for root,
# and no host name resolves.
COMMAND = """exec chromium-headless-shell --remote-debugging-pipe --no-sandbox --disable-gpu \
    --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$0" 3<&0 4>&1 </dev/null >&2"""


class Browser:
    def __init__(self) -> None:
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.process = subprocess.Popen(
            ["/bin/sh", "-c", COMMAND, self.profile.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.unread = b""
        self.events: list[dict[str, Any]] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Network", "Log"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        """Chromium exits when its input ends."""
        self.process.communicate()
        self.profile.cleanup()

    def receive(self) -> dict[str, Any]:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, "chromium-headless-shell is missing, or it stopped"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method: str, **params: object) -> dict[str, Any]:
        assert self.process.stdin
        command = {"id": 1, "method": method, "params": params} | self.session
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (answer := self.receive()):
            pass
        assert "result" in answer, answer
        return dict(answer["result"])

    def seen(self, method: str) -> list[dict[str, Any]]:
        """The events of one kind since the last file was opened."""
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path: Path, width: int, height: int) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.events.clear()
        self.call("Page.navigate", url=path.resolve().as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def evaluate(self, script: str) -> Any:  # noqa: ANN401
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")
