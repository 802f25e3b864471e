"""Runs `gridwalk ui`, and calls its routes."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Server:
    address: str

    @property
    def origin(self) -> str:
        return self.address.split("#")[0]

    def send(self, method: str, route: str, body: object = None, **headers: str) -> tuple[int, bytes]:
        parts = urlsplit(self.address)
        headers = {"Authorization": "Bearer " + parts.fragment.removeprefix("token="), **headers}
        with closing(HTTPConnection(parts.netloc)) as connection:
            connection.request(method, f"/api/{route}", None if body is None else json.dumps(body), headers)
            reply = connection.getresponse()
            return reply.status, reply.read()

    def call(self, method: str, route: str, body: object = None, status: int = 200) -> Any:  # noqa: ANN401
        code, text = self.send(method, route, body)
        assert code == status, text
        return json.loads(text)

    def finished(self, job: str) -> Any:  # noqa: ANN401
        while (state := self.call("GET", f"jobs/{job}"))["state"] == "running":
            time.sleep(0.05)
        return state


@contextmanager
def served(*arguments: object, data: Path | None = None) -> Iterator[Server]:
    """It keeps its work in `data`, or else in a folder that ends with it."""
    command = [os.environ["GRIDWALK"], "ui", "--no-browser", *map(str, arguments)]
    with TemporaryDirectory() as scratch:
        variables = os.environ | {"XDG_DATA_HOME": str(data or scratch)}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=variables) as process:
            try:
                assert process.stdout
                yield Server(process.stdout.readline().strip())
            finally:
                process.terminate()


def plan_of_command(command: str, folder: Path) -> Any:  # noqa: ANN401
    """Runs a command that the planner has given, as a shell would."""
    script = f'gridwalk() {{ "$GRIDWALK" "$@"; }}; {command}'
    subprocess.run(["bash", "-c", script], cwd=folder, check=True, capture_output=True)
    return json.loads((folder / "route.json").read_text())
