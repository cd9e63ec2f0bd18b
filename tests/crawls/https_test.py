"""HTTPS, HTTP/2 and HTTP/3, served by nginx."""

import socket

from tests.harness import nginx
from tests.harness.command import ParallaxTest
from tests.harness.site import page

LEAVES = [f"/{number}.html" for number in range(20)]


class HttpsTest(ParallaxTest):
    def setUp(self):
        super().setUp()
        self.authority = nginx.make_certificate(self.folder / "authority")
        self.env.pop("CURL_CA_BUNDLE", None)  # It would come first.
        self.env["SSL_CERT_FILE"] = str(self.authority.path)
        self.root = self.folder / "site"
        self.root.mkdir()
        home = page("Home", '<script src="/title.js"></script>', LEAVES)
        (self.root / "index.html").write_text(home.body)
        (self.root / "title.js").write_text("document.title = `Secure: ${isSecureContext}`")
        for leaf in LEAVES:
            (self.root / leaf[1:]).write_text(page(leaf).body)

    def serve(self, issuer, names, directives="gzip on;"):
        certificate = nginx.make_certificate(self.folder / "server", issuer=issuer, names=names)
        return self.enterContext(nginx.serve(self.root, certificate, directives))

    def assert_refused(self, server):
        crawl = self.parallax("crawl", server.origin, "--retries", "0", status=3)
        self.assertIn("certificate", crawl.stderr)
        self.assertEqual(server.requests(), [])

    def test_crawls_and_renders_over_a_few_http2_connections(self):
        server = self.serve(self.authority, "IP:127.0.0.1")
        self.parallax("crawl", server.origin)

        seen = self.observations(server.origin)
        self.assertEqual(set(seen), {"/", *LEAVES})
        for leaf in LEAVES:
            self.assert_fields(seen[leaf], statusCode=200, httpVersion="HTTP/2", rawTitle=leaf)
        self.assert_fields(seen["/"], rawTitle="Home", renderedTitle="Secure: true")
        self.assertLessEqual(len({request.connection for request in server.requests()}), 4)

    def test_a_header_that_http2_forbids_costs_a_retry_over_http1(self):
        faulty = f"location = {LEAVES[0]} {{ add_header Upgrade h2c; }}"
        server = self.serve(self.authority, "IP:127.0.0.1", faulty)
        self.parallax("crawl", server.origin, "--render", "never", "--retries", "0")
        seen = self.observations(server.origin)
        self.assert_fields(seen[LEAVES[0]], statusCode=200, httpVersion="HTTP/1.1")
        self.assert_fields(seen["/"], statusCode=200, httpVersion="HTTP/2")

    def versions_with_an_offer(self, udp_port, directives="", host=""):
        offer = f"add_header Alt-Svc 'h3=\"{host}:{udp_port}\"; ma=3600';"
        server = self.serve(self.authority, "DNS:localhost", offer + directives)
        origin = server.origin.replace("127.0.0.1", "localhost")
        self.parallax("crawl", origin, "--retries=0")
        seen = self.observations(origin)
        self.assert_fields(seen["/"], renderedTitle="Secure: true")
        self.assertEqual({seen[leaf]["statusCode"] for leaf in LEAVES}, {200})
        return {seen[leaf]["httpVersion"] for leaf in LEAVES}

    def test_speaks_http3_where_it_is_offered_and_the_system_has_it(self):
        with socket.socket(type=socket.SOCK_DGRAM) as free:
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
        listen = f"listen 127.0.0.1:{port} quic;" if nginx.has_http3() else ""
        versions = self.versions_with_an_offer(port, listen)
        self.assertEqual(versions, {"HTTP/3" if listen else "HTTP/2"})

    def test_an_offer_whose_port_is_silent_costs_no_page(self):
        silent = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        silent.bind(("127.0.0.1", 0))
        self.assertEqual(self.versions_with_an_offer(silent.getsockname()[1]), {"HTTP/2"})

    def test_an_offer_cannot_send_a_request_to_another_address(self):
        private = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        private.bind(("127.0.0.2", 0))
        host, port = private.getsockname()
        self.assertEqual(self.versions_with_an_offer(port, host=host), {"HTTP/2"})
        self.assertRaises(BlockingIOError, private.recv, 1, socket.MSG_DONTWAIT)

    def test_refuses_a_certificate_from_an_unknown_authority(self):
        stranger = nginx.make_certificate(self.folder / "stranger")
        self.assert_refused(self.serve(stranger, "IP:127.0.0.1"))

    def test_refuses_a_certificate_for_another_host(self):
        self.assert_refused(self.serve(self.authority, "DNS:other.example"))
