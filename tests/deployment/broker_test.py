"""How servers log in to a broker, join each other, and end when they cannot go on."""

import resource
import signal
import unittest

from tests.harness.cluster import ROLES, Broker, Cluster
from tests.harness.command import ParallaxTest, wait_until
from tests.harness.site import Site, page

PASSWORD = "open-sesame"
LEAVES = [f"/leaf/{number}" for number in range(3000)]
PAGES = {"/": page("Home", links=LEAVES)} | {path: page(path) for path in LEAVES}

broker = Broker(PASSWORD)


def setUpModule():
    unittest.enterModuleContext(broker)


def options(*properties):
    return [word for text in properties for word in ["--kafka-option", text]]


class BrokerTest(ParallaxTest):
    def setUp(self):
        super().setUp()
        self.site = self.enterContext(Site(PAGES))
        self.crawl = ["crawl", self.site.origin, "--render", "never"]

    def cluster(self, *properties, password=PASSWORD):
        login = ["security.protocol=sasl_plaintext", "sasl.mechanism=PLAIN"]
        login += ["sasl.username=parallax", f"sasl.password={password}"]
        prefix = ["--topic-prefix", self.id().rpartition(".")[2] + "."]
        return self.enterContext(Cluster(broker, *prefix, *options(*login, *properties)))

    def test_a_crawl_runs_over_sasl_and_the_password_reaches_no_log(self):
        server = self.cluster("debug=all").start("all").await_ready()
        self.target = ["--server", server.address]
        self.parallax(*self.crawl, "--max-pages", "3")
        self.assertEqual(len(self.export("observations")), 3)
        self.assertNotIn(PASSWORD, server.get("/metrics")[1])
        server.drain()
        self.assertNotIn(PASSWORD, server.stdout + server.stderr)

    def test_a_wrong_password_is_named_as_the_cause_and_not_shown(self):
        server = self.cluster(password="open-barley").start("fetcher")
        server.wait_until(lambda: "SASL authentication error" in server.stderr, "it says why")
        status, cause = server.get("/readyz")
        self.assertEqual(status, 503)
        server.drain()
        self.assertNotIn("barley", cause + server.stdout + server.stderr)

    def test_processes_that_join_and_leave_raise_no_alarm(self):
        cluster = self.cluster()
        first, *others = [cluster.start("all") for _ in range(3)]
        cluster.await_ready()
        self.target = ["--server", first.address]
        self.parallax(*self.crawl, "--detach")
        wait_until(lambda: self.site.requests[LEAVES[0]], "the crawl is under way")
        others.append(cluster.start("all").await_ready())
        for server in others:
            server.drain()
        first.await_ready()
        self.assertEqual(first.metric("stage_failures_total"), 0)
        for server in [first, *others]:
            self.assertEqual(server.logged("a step failed; the shard will start again"), [])
            self.assertEqual(server.logged("trouble with Kafka"), [])

    def test_sigterm_ends_every_role_while_the_broker_is_gone(self):
        # librdkafka would hold an unanswered offset commit for this long.
        cluster = self.cluster("session.timeout.ms=60000")
        servers = [cluster.start(role) for role in ROLES]
        cluster.await_ready()
        self.target = ["--server", servers[0].address]
        self.parallax(*self.crawl, "--detach")
        wait_until(lambda: len(self.site.requests) > 200, "the crawl is under way")
        self.addCleanup(broker.control, "start")
        broker.control("kill")
        for server in servers:
            server.signal(signal.SIGTERM)
        for server in servers:
            self.assertTrue(server.wait().logged("stopped"))

    def test_a_server_exits_when_its_store_is_unwritable(self):
        server = self.cluster().start("coordinator").await_ready()
        # Room for its log, and not for the seeds.
        resource.prlimit(server.child.pid, resource.RLIMIT_FSIZE, (100_000, 100_000))
        (self.folder / "seeds").write_text("".join(f"{self.site.origin}{p}\n" for p in LEAVES))
        self.target = ["--server", server.address]
        self.start("crawl", "--seeds-file", "seeds", "--detach")
        self.assertIn("File too large", server.wait(3).logged("cannot go on")[0]["cause"])
