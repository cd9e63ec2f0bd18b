"""`parallax serve all` with no broker: a whole server in one process."""

import json
import socket

from tests.harness import nginx
from tests.harness.command import ParallaxTest
from tests.harness.server import Server
from tests.harness.site import Site, page

PAGES = {"/": page("Home", links=["/gate"]), "/gate": page("Gate", links=["/last"])}
PAGES["/last"] = page("Last")


class ServeTest(ParallaxTest):
    def setUp(self):
        super().setUp()
        self.site = self.enterContext(Site(PAGES))
        self.crawl = ["crawl", self.site.origin, "--render", "never"]
        self.data_dir = self.target

    def serve(self, *flags):
        server = Server("all", [*self.data_dir, *flags], self.folder, self.env)
        self.addCleanup(server.close)
        self.target = ["--server", server.address]
        return server.await_ready()

    def file(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def start_crawl_up_to_the_gate(self, server, *flags):
        self.site.hold(["/gate"])
        self.parallax(*self.crawl, "--detach", *flags)
        server.wait_until(lambda: self.site.requests["/gate"], "it asks for the gate")

    def test_reports_health_metrics_and_json_logs_and_drains(self):
        server = self.serve()
        self.parallax(*self.crawl)
        self.assertEqual(server.get("/healthz")[0], 200)
        self.assertEqual(server.metric("observations_total"), len(PAGES))
        self.assertGreater(server.metric("stage_step_seconds_count"), 0)
        self.assertGreater(server.metric('rpc_calls_total{code="OK"}'), 0)
        server.drain()
        log = [json.loads(line) for line in server.stderr.splitlines()]
        self.assertEqual(log[-1]["message"], "stopped")

    def test_a_crawl_with_secret_headers_carries_on_after_a_kill(self):
        server = self.serve()
        self.start_crawl_up_to_the_gate(server, "--header", "X-Key: hush")
        server.close()
        self.site.release()
        server = self.serve()
        server.wait_until(lambda: self.crawl_status()["state"] == "finished", "the crawl ends")
        seen = self.observations(self.site.origin)
        self.assertEqual(
            {path: seen[path]["statusCode"] for path in seen}, dict.fromkeys(PAGES, 200)
        )

    def test_other_commands_go_on_using_its_data_directory(self):
        server = self.serve("--body-store", "elsewhere")
        self.parallax(*self.crawl)
        remote, self.target = self.target, self.data_dir
        self.assertEqual(set(self.observations(self.site.origin)), set(PAGES))
        self.target = remote
        self.site.hold(["/gate"])
        self.parallax(*self.crawl, "--detach")
        self.target = self.data_dir
        self.parallax("cancel")
        server.wait_until(lambda: self.crawl_status()["state"] == "cancelled", "it is cancelled")

    def test_a_token_opens_only_its_own_project_over_tls(self):
        authority = nginx.make_certificate(self.folder / "authority")
        own = nginx.make_certificate(self.folder / "own", issuer=authority, names="IP:127.0.0.1")
        tokens = self.file("tokens", "shop shop-token\nblog blog-token\n")
        self.serve("--tokens-file", tokens, "--tls-cert", own.path, "--tls-key", own.key)
        self.target += ["--tls-ca", str(authority.path), "--project", "shop"]
        self.parallax(*self.crawl, "--token-file", self.file("token", "shop-token\n"))
        self.assertEqual(len(self.export("observations", "--token-file", "token")), len(PAGES))

        commands = [self.crawl, ["status"], ["crawls"], ["cancel"]]
        commands += [["export", "observations"], ["export", "findings"]]
        for token in [None, "blog-token", "shop-toke"]:
            flags = ["--token-file", self.file("token", token)] if token else []
            for command in commands:
                with self.subTest(token=token, command=command):
                    refused = self.parallax(*command, *flags, status=2)
                    self.assertEqual(refused.stdout, "")
                    self.assertIn("token", refused.stderr)

    def test_only_the_operator_opens_private_addresses(self):
        self.site = self.enterContext(Site(PAGES, host="127.0.0.2"))
        server = self.start("serve", "all", "--listen", "127.0.0.1:0")
        server.wait_until(lambda: '"ready"' in server.stderr, "it is ready")
        started = next(line for line in server.stderr.splitlines() if '"started"' in line)
        self.target = ["--server", json.loads(started)["address"]]
        crawl = self.parallax("crawl", self.site.origin, "--allow-network", "127.0.0.2", status=3)
        self.assertIn("blocked-address", crawl.stdout + crawl.stderr)
        self.assertEqual(self.site.requests, {})

    def test_a_client_gives_up_on_a_dead_server(self):
        # Bound, so that nothing else can listen there.
        dead = self.enterContext(socket.socket())
        dead.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{dead.getsockname()[1]}"
        self.target = ["--server", address]
        for client in [self.start(*self.crawl), self.start("export", "findings")]:
            self.assertIn(f"cannot reach the server at {address}", client.wait(3).stderr)
            self.assertEqual(client.stdout, "")

    def test_names_a_port_or_a_directory_that_is_taken(self):
        server = self.serve()
        self.target = self.data_dir
        taken = self.parallax("serve", "all", "--listen", server.address, status=2)
        self.assertIn(f"cannot listen on {server.address}", taken.stderr)
        taken = self.parallax("serve", "all", "--listen", "127.0.0.1:0", status=2)
        self.assertIn("--data-dir", taken.stderr)
