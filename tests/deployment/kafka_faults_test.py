"""Topics that others made, records that are lost or refused, and a broker of three that dies."""

import time

from tests.harness.cluster import ROLES, Broker, Cluster
from tests.harness.command import ParallaxTest, wait_until
from tests.harness.kafka_relay import KafkaRelay
from tests.harness.site import Site, page

LEAVES = [f"/{number}" for number in range(200)]
PAGES = {"/": page("Home", links=LEAVES)} | {path: page(path) for path in LEAVES}

# The first is longer than a setting that Parallax asks for, which the broker therefore refuses.
STRICT_AND_PROMPT = """
log.cleaner.min.compaction.lag.ms=90000000
log.initial.task.delay.ms=0
log.retention.check.interval.ms=300
"""


class FaultTest(ParallaxTest):
    def setUp(self):
        super().setUp()
        self.prefix = self.id().rpartition(".")[2][-50:] + "."
        self.cluster = self.enterContext(Cluster(self.broker, "--topic-prefix", self.prefix))
        # Bazel shows a test's output only if it fails.
        self.addCleanup(lambda: print(self.cluster.logs()))
        self.site = self.enterContext(Site(PAGES))
        self.crawl = ["crawl", self.site.origin, "--render=never", "--timeout=5m"]

    def serve(self, *roles):
        for role in roles:
            self.cluster.start(role)
        self.cluster.await_ready()
        self.target = ["--server", self.cluster.running()[0].address]

    def await_end(self):
        wait_until(lambda: time.sleep(0.2) or self.crawl_status()["endedAt"], "the crawl ends")


class OneBrokerTest(FaultTest):
    @classmethod
    def setUpClass(cls):
        cls.broker = cls.enterClassContext(Broker(properties=STRICT_AND_PROMPT))

    def expire(self, name):
        """Has the broker drop all of a topic's records, as a policy would."""
        topic = self.prefix + name
        before = self.broker.settings(topic)
        self.broker.change_topic(topic, {"cleanup.policy": "delete", "retention.ms": "1"})
        wait_until(lambda: not self.broker.consume(topic, "-f", "."), "its records have expired")
        needed = ["cleanup.policy", "retention.ms", "max.message.bytes"]
        self.broker.change_topic(topic, {name: before[name] for name in needed})

    def cause_of_exit(self, role):
        return self.cluster.start(role).wait(3).logged("cannot go on")[0]["cause"]

    def test_settings_that_the_broker_refuses_are_left_out(self):
        self.serve("all")
        self.assertTrue(self.cluster.running()[0].logged("making a topic with fewer settings"))
        self.assertEqual(self.broker.settings(self.prefix + "owners")["cleanup.policy"], "compact")
        self.parallax(*self.crawl)

    def test_a_topic_that_would_lose_or_refuse_records_is_named(self):
        large = {"max.message.bytes": str(8 << 20)}
        for number, (topic, settings, cause) in enumerate(
            [
                ("coordinator-changelog", large, "cleanup.policy=delete"),
                (
                    "open-findings",
                    large | {"cleanup.policy": "compact,delete"},
                    "cleanup.policy=compact,",
                ),
                ("frontier", large | {"retention.ms": "60000"}, "retention.ms=60000"),
                ("observations", {}, "max.message.bytes="),
            ]
        ):
            self.cluster.flags += ["--topic-prefix", f"by-hand-{number}."]
            self.broker.make_topic(f"by-hand-{number}.{topic}", settings)
            self.assertIn(f"{topic} has {cause}", self.cause_of_exit("fetcher"))

    def test_a_changelog_that_was_made_anew_is_fatal(self):
        self.serve("all")
        self.parallax(*self.crawl)
        self.cluster.running()[0].drain()
        topic = self.prefix + "coordinator-changelog"
        self.broker.admin.delete_topics([topic])[topic].result()
        self.assertIn(f"{topic} has lost its first records", self.cause_of_exit("coordinator"))

    def test_a_changelog_that_has_expired_is_fatal(self):
        self.serve("all")
        self.parallax(*self.crawl)
        self.cluster.running()[0].drain()
        self.expire("auditor-changelog")
        self.assertIn("auditor-changelog has lost its first", self.cause_of_exit("auditor"))

    def test_a_crawl_ends_though_its_auditors_input_has_expired(self):
        self.serve("coordinator", "fetcher", "extractor")
        self.parallax(*self.crawl, "--detach")
        wait_until(lambda: "no auditor is running" in self.parallax("status").stdout, "it waits")
        self.expire("observations")
        self.expire("site-events")
        auditor = self.cluster.start("auditor")
        self.await_end()
        self.assertTrue(auditor.logged("records expired before they were read"))
        self.assertIn("expired", self.crawl_status()["whyNotWhole"])
        self.assertEqual(self.export("findings"), [])


class NewLeaderTest(FaultTest):
    @classmethod
    def setUpClass(cls):
        cls.relay = cls.enterClassContext(KafkaRelay())
        cls.broker = cls.enterClassContext(Broker(properties=cls.relay.broker_properties))
        cls.relay.start(cls.broker)

    def test_a_first_batch_that_is_refused_is_not_overtaken_and_lost(self):
        topic = self.prefix + "page-changes"
        self.relay.topics = [topic.encode()]
        self.cluster.flags += ["--kafka-option", "batch.num.messages=1"]
        self.serve("all")
        self.parallax(*self.crawl, "--list", *(self.site.origin + leaf for leaf in LEAVES))
        self.assertGreater(self.relay.refusals, 0)
        self.assertEqual(len(self.broker.keys(topic, "default")), len(PAGES))


class ThreeBrokersTest(FaultTest):
    @classmethod
    def setUpClass(cls):
        cls.broker = cls.enterClassContext(Broker(nodes=3))

    def test_a_crawl_loses_and_doubles_nothing_when_one_is_killed(self):
        self.broker.make_topic(
            self.prefix + "findings", {"max.message.bytes": str(8 << 20)}, replicas=3
        )
        self.serve(*ROLES)
        for topic in ["findings", "observations", "coordinator-changelog"]:
            self.assertEqual(self.broker.settings(self.prefix + topic)["min.insync.replicas"], "2")

        self.site.hold(LEAVES[100:])
        self.parallax(*self.crawl, "--detach")
        wait_until(lambda: self.site.requests[LEAVES[100]], "the crawl is half done")
        self.site.release()
        self.broker.control("kill", 1)
        self.await_end()
        seen = self.export("observations")
        self.assertCountEqual([each["url"] for each in seen], [self.site.origin + p for p in PAGES])
        self.assertCountEqual(
            self.broker.keys(self.prefix + "observations", "default"),
            [each["observationId"] for each in seen],
        )
