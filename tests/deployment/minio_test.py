"""Bodies in a real S3-compatible bucket."""

import os
import subprocess

from tests.harness.command import PATIENCE, ParallaxTest
from tests.harness.minio import BUCKET, Minio
from tests.harness.server import Server
from tests.harness.site import Site, page

LEAVES = [f"/leaf/{number}" for number in range(200)]
PAGES = {path: page(path) for path in LEAVES}
PAGES["/"] = page("Home", links=LEAVES)


class MinioTest(ParallaxTest):
    def setUp(self):
        super().setUp()
        self.minio = self.enterContext(Minio())
        self.env = {name: self.env[name] for name in self.env if not name.startswith("AWS_")}
        self.env.update(self.minio.settings)

    def test_the_store_keeps_the_contract(self):
        cases = os.path.abspath("runtime/blobs/minio_cases")
        subprocess.run([cases], env=self.env, check=True, timeout=2 * PATIENCE)

    def test_a_server_does_not_start_without_a_usable_bucket(self):
        def refusal(bucket, status):
            flags = ["--listen", "127.0.0.1:0", "--body-store", f"s3://{bucket}"]
            return self.parallax("serve", "all", *flags, status=status).stderr

        self.assertIn("create the bucket", refusal("absent", 2))
        self.env["AWS_SECRET_ACCESS_KEY"] = "mistyped"
        self.assertIn("AWS_SECRET_ACCESS_KEY", refusal(BUCKET, 2))
        self.minio.stop()
        self.assertIn(self.env["AWS_ENDPOINT_URL"], refusal(BUCKET, 3))

    def test_an_unreachable_bucket_holds_the_crawl_until_it_is_back(self):
        site = self.enterContext(Site(PAGES))
        flags = [*self.target, "--body-store", f"s3://{BUCKET}/crawls"]
        server = Server("all", flags, self.folder, self.env)
        self.addCleanup(server.close)
        self.target = ["--server", server.await_ready().address]
        site.hold(LEAVES)
        crawl = self.start("crawl", site.origin, "--render", "never", "--timeout", "300s")
        crawl.wait_until(lambda: any(site.requests[path] for path in LEAVES), "it asks for a leaf")

        self.minio.stop()
        site.release()

        def cause():
            return self.crawl_status()["sites"][0]["waitingOn"] or ""

        crawl.wait_until(lambda: self.env["AWS_ENDPOINT_URL"] in cause(), "status names the bucket")
        self.assertIn("the body store", self.parallax("status").stdout)
        self.assertGreater(server.metric("bucket_errors_total"), 0)
        self.assertTrue(server.logged("the bucket is unreachable"))

        self.minio.start()
        crawl.wait()

        seen = self.observations(site.origin)
        titles = {path: record["rawTitle"] for path, record in seen.items()}
        self.assertEqual(titles, {"/": "Home"} | {path: path for path in LEAVES})
        # While it was held, the crawl did not download page after page only to drop it.
        self.assertLess(sum(site.requests[path] > 1 for path in LEAVES), len(LEAVES) / 2)
        stored = self.parallax("page", site.origin + LEAVES[0], "--body", "raw").stdout
        self.assertEqual(stored, PAGES[LEAVES[0]].body)

        self.assertTrue(list(self.minio.bucket.glob("crawls/default/*/packs/*")))
        self.parallax("delete", "--project", "default", "--yes")
        self.assertEqual(list(self.minio.bucket.glob("crawls/**/xl.meta")), [])
