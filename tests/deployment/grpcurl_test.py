"""The API as other programs see it: gRPC through reflection, and the topics through kcat."""

import json
import subprocess

from tests.harness.cluster import Broker, Cluster
from tests.harness.command import PATIENCE, ParallaxTest
from tests.harness.site import Site, page


class GrpcurlTest(ParallaxTest):
    def run_tool(self, *command, stdin=b""):
        done = subprocess.run(
            command, input=stdin, capture_output=True, timeout=PATIENCE, env=self.env, check=False
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.decode()

    def call(self, method, **request):
        flags = ["-plaintext", "-H", "authorization: Bearer shop-token", "-d", json.dumps(request)]
        return self.run_tool("grpcurl", *flags, self.address, method)

    def test_grpcurl_submits_a_crawl_and_kcat_reads_the_result(self):
        (self.folder / "tokens").write_text("shop shop-token\n")
        broker = self.enterContext(Broker())
        cluster = self.enterContext(Cluster(broker, "--tokens-file", self.folder / "tokens"))
        self.address = cluster.start("all").await_ready().address
        site = self.enterContext(Site({"/": page("Hello, topic")}))

        services = self.run_tool("grpcurl", "-plaintext", self.address, "list").split()
        self.assertLessEqual({"parallax.v1.CrawlService", "parallax.v1.AuditService"}, {*services})
        health = json.loads(self.call("grpc.health.v1.Health/Check"))
        self.assertEqual(health, {"status": "SERVING"})

        catalogue = "parallax.v1.AuditService/ListChecks"
        self.assertIn("thresholds", self.call(catalogue))
        with self.assertRaisesRegex(AssertionError, "needs a token"):
            self.run_tool("grpcurl", "-plaintext", self.address, catalogue)

        request = {"project_id": "shop", "seeds": ["htp://typo", site.origin], "request_id": "1"}
        reply = json.loads(self.call("parallax.v1.CrawlService/SubmitCrawl", **request))
        self.assertEqual([seed["seed"] for seed in reply["rejected_seeds"]], ["htp://typo"])
        retried = json.loads(self.call("parallax.v1.CrawlService/SubmitCrawl", **request))
        self.assertEqual(retried["crawl"]["crawl_id"], reply["crawl"]["crawl_id"])
        news = self.call("parallax.v1.CrawlService/WatchCrawl", project_id="shop")
        self.assertIn("CRAWL_STATE_FINISHED", news)

        value = broker.consume("parallax.observations", "-f", "%s")
        decode = ["--decode=parallax.v1.PageObservation", "parallax/v1/observation.proto"]
        text = self.run_tool("protoc", "-Iproto", *decode, stdin=value)
        self.assertIn('raw_title: "Hello, topic"', text)
        self.assertEqual(len(broker.keys("parallax.observations", "shop")), 1)
