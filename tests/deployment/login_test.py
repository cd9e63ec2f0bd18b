"""SCRAM over TLS, as managed brokers demand it."""

import tempfile
from pathlib import Path

from confluent_kafka import libversion

from tests.harness.cluster import Broker, Cluster
from tests.harness.command import ParallaxTest
from tests.harness.nginx import make_certificate
from tests.harness.site import Site, page

PASSWORD = "open-sesame"
# Debian 12 has an older one, and Debian 13 a newer.
FIRST_LIBRDKAFKA_WITH_SCRAM = 0x02060100

TLS = """
listener.security.protocol.map=CLIENTS:SASL_SSL,CONTROLLER:PLAINTEXT
ssl.keystore.type=PEM
ssl.keystore.location={keys}
ssl.truststore.type=PEM
ssl.truststore.location={authority}
"""


class LoginTest(ParallaxTest):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.authority = make_certificate(folder / "authority")
        own = make_certificate(folder / "broker", issuer=cls.authority, names="IP:127.0.0.1")
        (folder / "keys").write_text(own.key.read_text() + own.path.read_text())
        properties = TLS.format(keys=folder / "keys", authority=cls.authority.path)
        cls.broker = cls.enterClassContext(Broker(PASSWORD, properties=properties))

    def start_server(self, mechanism, authority, password=PASSWORD):
        login = ["security.protocol=sasl_ssl", f"ssl.ca.location={authority.path}"]
        login += [f"sasl.mechanism={mechanism}", "sasl.username=parallax"]
        login += [f"sasl.password={password}"]
        flags = [f"--kafka-option={text}" for text in login]
        prefix = f"--topic-prefix={mechanism}."
        return self.enterContext(Cluster(self.broker, prefix, *flags)).start("all")

    def assert_crawls(self, server):
        site = self.enterContext(Site({"/": page("Home", links=["/a"]), "/a": page("A")}))
        self.target = ["--server", server.await_ready().address]
        self.parallax("crawl", site.origin, "--render=never")
        self.assertEqual(set(self.observations(site.origin)), {"/", "/a"})

    def assert_not_ready(self, server, cause):
        server.wait_until(lambda: cause in server.stderr, f"it says {cause}")
        self.assertEqual(server.get("/readyz")[0], 503)

    def test_plain_works(self):
        self.assert_crawls(self.start_server("PLAIN", self.authority))

    def test_scram_works_or_the_library_is_named_as_too_old(self):
        server = self.start_server("SCRAM-SHA-512", self.authority)
        if libversion()[1] >= FIRST_LIBRDKAFKA_WITH_SCRAM:
            self.assert_crawls(server)
        else:
            server.wait_until(lambda: "before 2.6.1" in server.get("/readyz")[1], "it says why")

    def test_a_wrong_password_is_named(self):
        server = self.start_server("SCRAM-SHA-512", self.authority, "open-barley")
        self.assert_not_ready(server, "SASL authentication error")

    def test_a_broker_of_an_unknown_authority_is_refused(self):
        server = self.start_server("PLAIN", make_certificate(self.folder / "stranger"))
        self.assert_not_ready(server, "certificate verify failed")
