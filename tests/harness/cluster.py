"""A real Kafka broker, and clusters of Parallax processes on it."""

import io
import os
import signal
import subprocess
import tempfile
from functools import cached_property
from pathlib import Path

from confluent_kafka.admin import AdminClient, ConfigResource, NewTopic

from tests.harness.command import BINARY, PATIENCE, plain_environment, wait_until
from tests.harness.server import Server

ROLES = ["coordinator", "fetcher", "extractor", "auditor"]
SHARDS = 4


class Broker:
    """Lives until its `with` block ends. With a password it demands a login."""

    def __init__(self, password="", nodes=1, properties=""):
        self._settings = {
            "PARALLAX_KAFKA_PASSWORD": password,
            "PARALLAX_KAFKA_NODES": str(nodes),
            "PARALLAX_KAFKA_PROPERTIES": properties,
        }

    def __enter__(self):
        script = 'echo "$PARALLAX_BROKERS"; echo "$PARALLAX_BROKER_CONTROL"; read -r _'
        self._holder = subprocess.Popen(
            [os.path.abspath("tools/kafka"), "sh", "-c", script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | self._settings,
        )
        self.address = self._holder.stdout.readline().strip()
        self._control = self._holder.stdout.readline().strip()
        if not self._control:
            raise AssertionError("the broker did not start")
        return self

    def __exit__(self, *_):
        self._holder.communicate("\n")

    def control(self, action, node=""):
        """One of stop, kill and start, for all nodes or for one, counted from 1."""
        subprocess.run([self._control, action, str(node)], check=True)

    @cached_property
    def admin(self):
        return AdminClient({"bootstrap.servers": self.address, "log_level": 0})

    def settings(self, topic):
        (reply,) = self.admin.describe_configs([ConfigResource("topic", topic)]).values()
        return {name: entry.value for name, entry in reply.result().items()}

    def make_topic(self, topic, settings, replicas=1):
        new = NewTopic(topic, SHARDS, replicas, config=settings)
        self.admin.create_topics([new])[topic].result()

    def change_topic(self, topic, settings):
        """Replaces all of its own settings."""
        resource = ConfigResource("topic", topic, settings)
        self.admin.alter_configs([resource])[resource].result()
        wait_until(lambda: settings.items() <= self.settings(topic).items(), "it has changed")

    def table(self, topic, project):
        """By key, the project's latest values on a compacted topic, read from its start."""
        values = {}
        records = io.BytesIO(self.consume(topic, "-f", r"%k %h %S\n%s"))
        for line in records:
            key, headers, size = line.decode().split()
            value = records.read(int(size)) if int(size) >= 0 else None
            if f"project-id={project}" in headers.split(","):
                values[key] = value
        return {key: value for key, value in values.items() if value is not None}

    def kcat(self, *arguments, stdin=b""):
        command = ["kcat", "-q", "-b", self.address, *arguments]
        return subprocess.run(
            command, input=stdin, stdout=subprocess.PIPE, check=True, timeout=PATIENCE
        ).stdout

    def consume(self, topic, *arguments):
        """What a read_committed consumer prints, up to the end of the topic."""
        committed = ["-X", "isolation.level=read_committed", "-X", "fetch.wait.max.ms=10"]
        return self.kcat("-C", "-e", "-t", topic, *committed, *arguments)

    def keys(self, topic, project):
        """The key of each of the project's records in a public topic."""
        lines = self.consume(topic, "-f", r"%k %h\n").decode().splitlines()
        records = (line.split(" ", 1) for line in lines)
        return [key for key, headers in records if f"project-id={project}" in headers.split(",")]


class Cluster:
    """Processes that share a broker and a folder. All end with the `with` block."""

    def __init__(self, broker, *flags):
        self._folder = tempfile.TemporaryDirectory(prefix="cluster-")
        self.folder = Path(self._folder.name)
        self.flags = ["--brokers", broker.address, "--shards", str(SHARDS), *flags]
        self.flags += ["--body-store", str(self.folder / "bodies")]
        (self.folder / "secret").write_text(os.urandom(16).hex())
        self.flags += ["--secret-file", str(self.folder / "secret")]
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for server in self._started:
            server.close()
        self._folder.cleanup()

    def start(self, role, *flags, binary=BINARY):
        flags = [*self.flags, "--data-dir", str(self.disk(role)), *flags]
        self._started.append(Server(role, flags, self.folder, plain_environment(), binary))
        return self._started[-1]

    def disk(self, role):
        return self.folder / f"{role}-disk"

    def running(self, role=None):
        """Oldest first."""
        return [s for s in self._started if s.child.poll() is None and role in (None, s.role)]

    def await_ready(self):
        for server in self.running():
            server.await_ready()

    def logs(self):
        """The end of the log of each process that the test has not ended."""
        shown = (s for s in self._started if s.child.poll() not in (0, -signal.SIGKILL))
        return "".join(f"\n== {s.role}, status {s.child.poll()}\n{s.stderr[-2500:]}" for s in shown)
