"""Several projects on one server: turns, quotas and tokens."""

import json

from tests.harness import nginx
from tests.harness.command import ParallaxTest, wait_until
from tests.harness.server import Server
from tests.harness.site import Site, page

LEAVES = [f"/{number}" for number in range(9)]
PAGES = {"/": page("Home", links=LEAVES)} | {path: page(path) for path in LEAVES}


class TenantsTest(ParallaxTest):
    def setUp(self):
        super().setUp()
        self.site = self.enterContext(Site(PAGES))
        self.crawl = ["crawl", self.site.origin, "--render", "never"]
        for name in ["shop", "blog", "board", "operator"]:
            (self.folder / name).write_text(f"key-of-{name}")
        self.tokens, self.quotas = self.folder / "tokens", self.folder / "quotas"
        self.tokens.write_text(
            "shop key-of-shop\nblog key-of-blog\nshop key-of-board read-only\n* key-of-operator\n"
        )
        self.quotas.write_text(
            "shop running-crawls=1 pages=5 concurrency=2\nblog render-share=1%\n"
        )
        flags = [*self.target, "--tokens-file", self.tokens, "--quotas-file", self.quotas]
        self.server = Server("all", flags, self.folder, self.env)
        self.addCleanup(self.server.close)
        self.server.await_ready()

    def act_as(self, token, project):
        self.target = ["--server", self.server.address, "--token-file", token, "--project", project]

    def test_a_small_crawl_ends_beside_many_slow_sites(self):
        hosts = [f"127.0.{1 + number // 250}.{1 + number % 250}" for number in range(1400)]
        (self.folder / "site").mkdir()
        slow = self.enterContext(nginx.serve(self.folder / "site", more_addresses=hosts))
        seeds = [slow.origin.replace("127.0.0.1", host) for host in hosts]
        self.act_as("blog", "blog")
        self.parallax("crawl", *seeds, "--render=never", "--delay=1h", "--detach")
        wait_until(lambda: len(slow.requests()) == len(hosts), "every slow site has begun")
        self.act_as("operator", "small")
        self.parallax(*self.crawl)
        self.assertEqual(len(self.export("observations")), len(PAGES))
        self.assertEqual(len(slow.requests()), len(hosts))

    def test_what_passes_a_quota_is_refused_by_its_name(self):
        self.act_as("shop", "shop")
        for flags, quota in [("--max-pages=6", "pages=5"), ("--concurrency=3", "concurrency=2")]:
            self.assertIn(quota, self.parallax(*self.crawl, flags, status=3).stderr)
        self.site.hold(["/"])
        self.parallax(*self.crawl, "--detach")
        other = self.enterContext(Site(PAGES, "127.0.0.2"))
        self.assertIn("running-crawls=1", self.parallax("crawl", other.origin, status=3).stderr)
        self.assertEqual(self.server.metric('rpc_calls_total{code="RESOURCE_EXHAUSTED"}'), 3)

        self.site.release()
        wait_until(lambda: self.crawl_status()["state"] == "finished", "the crawl ends")
        self.assertEqual(len(self.export("observations")), 5)
        self.assertEqual(self.server.metric('project_pages_total{project="shop"}'), 5)

    def test_a_share_of_the_tabs_leaves_the_rest_to_others(self):
        scripts = [f"{path}.js" for path in LEAVES]
        pages = {path: page(path, f'<script src="{path}.js"></script>') for path in LEAVES}
        slow = self.enterContext(Site(pages, "127.0.0.2"))
        slow.hold(scripts)
        self.act_as("blog", "blog")
        flags = ["--list", "--no-resources", "--concurrency=16", "--render-timeout=2m", "--detach"]
        self.parallax("crawl", *(slow.origin + path for path in LEAVES), *flags)
        wait_until(
            lambda: {*LEAVES} <= {*slow.requests} and {*scripts} & {*slow.requests}, "it renders"
        )
        self.act_as("operator", "small")
        self.parallax("crawl", self.site.origin, "--render=always")
        self.assertEqual(
            {seen["renderedTitle"] for seen in self.export("observations")}, {"Home", *LEAVES}
        )
        self.assertEqual(len({*scripts} & {*slow.requests}), 1)

    def test_only_the_operator_grants_rudeness(self):
        self.act_as("blog", "blog")
        self.assertIn(
            "ignore-robots=yes", self.parallax(*self.crawl, "--ignore-robots", status=2).stderr
        )
        self.assertIn(
            "concurrency=32", self.parallax(*self.crawl, "--concurrency=33", status=3).stderr
        )
        self.assertEqual(self.site.requests, {})
        self.act_as("operator", "blog")
        self.parallax(*self.crawl, "--ignore-robots", "--concurrency=33")

        self.quotas.write_text("blog ignore-robots=yes concurrency=64\n")
        self.act_as("blog", "blog")
        self.await_status([*self.crawl, "--ignore-robots", "--concurrency=64"], 0)

    def test_a_read_only_token_reads_and_is_logged_when_it_writes(self):
        self.act_as("shop", "shop")
        self.parallax(*self.crawl)
        self.act_as("board", "shop")
        self.assertTrue(self.export("findings", "--open"))
        writes = [self.crawl, ["refresh", self.site.origin], ["cancel"], ["audit"], ["prune"]]
        writes += [["schedule", "add", "x", "--every=1h", self.site.origin], ["delete", "--yes"]]
        for command in writes:
            self.assertIn("may only read", self.parallax(*command, status=2).stderr)
        self.assertEqual(len(self.server.logged("denied a call")), len(writes))
        self.assertNotIn("key-of", self.server.stderr)

    def test_the_tokens_file_is_read_again_unless_it_is_broken(self):
        self.act_as("blog", "blog")
        self.parallax(*self.crawl)
        self.tokens.write_text("half a line of too many words\n")
        self.server.wait_until(
            lambda: self.parallax("crawls") and "tokens:1" in self.server.stderr, "it is logged"
        )
        self.tokens.write_text("blog key-of-shop\n")
        self.await_status(["crawls"], 2)
        self.act_as("shop", "blog")
        self.parallax("crawls")

    def test_the_operator_lists_every_project_with_its_unfinished_crawls(self):
        self.act_as("shop", "shop")
        self.parallax(*self.crawl)
        self.parallax("projects", status=2)
        self.site.hold(["/"])
        self.act_as("blog", "blog")
        self.parallax(*self.crawl, "--detach")
        self.act_as("operator", "default")
        projects = map(json.loads, self.parallax("projects", "--json").stdout.splitlines())
        self.assertEqual(
            [(each["projectId"], len(each["unfinishedCrawls"])) for each in projects],
            [("blog", 1), ("shop", 0)],
        )

    def await_status(self, command, status):
        wait_until(lambda: self.start(*command).child.wait() == status, f"it exits with {status}")
