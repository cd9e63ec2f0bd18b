"""Each mistake gives one message that names its cause, and the right exit status."""

import socket

from tests.harness.command import ParallaxTest
from tests.harness.site import Site, page

USAGE, FAILURE = 2, 3


class ErrorsTest(ParallaxTest):
    def setUp(self):
        super().setUp()
        self.site = self.enterContext(Site({"/": page("Home", "<script>0</script>")}))

    def assert_error(self, arguments, status, *causes):
        process = self.parallax(*arguments, status=status)
        self.assertEqual(process.stdout, "")
        for cause in causes:
            self.assertIn(cause.lower(), process.stderr.lower())
        # What went wrong, and perhaps what to do about it.
        self.assertLessEqual(len(process.stderr.splitlines()), 3, process.stderr)

    def test_bad_url(self):
        for url in ["htp://shop.example", "http://", "http://127.0.0.1:99999/"]:
            with self.subTest(url):
                self.assert_error(["crawl", url], USAGE, url)

    def test_unknown_flag(self):
        self.assert_error(["crawl", self.site.origin, "--max-pagez", "3"], USAGE, "--max-pagez")
        self.assertFalse(self.site.requests)

    def test_bad_flag_value(self):
        for flag, value in [("--render", "maybe"), ("--delay", "soon"), ("--exclude", "(open")]:
            with self.subTest(flag):
                self.assert_error(["crawl", self.site.origin, flag, value], USAGE, value)
        self.assertFalse(self.site.requests)

    def test_missing_chromium_matters_only_for_rendering(self):
        self.env["PATH"] = str(self.folder)
        self.assert_error(["crawl", self.site.origin], USAGE, "chromium", "--render never")
        self.assertFalse(self.site.requests)
        self.parallax("crawl", self.site.origin, "--render", "never")

    def test_chromium_that_cannot_start(self):
        crawl = ["crawl", self.site.origin, "--chromium", "false"]
        self.assert_error(crawl, USAGE, "did not start", "--render never")
        self.assertFalse(self.site.requests)

    def test_chromium_that_is_denied_its_sandbox(self):
        program = self.folder / "chromium"
        for words in ["No usable sandbox!", "Failed to receive hello message from zygote"]:
            program.write_text(f"#!/bin/sh\necho '[:FATAL:] {words}' >&2\n")
            program.chmod(0o755)
            crawl = ["crawl", self.site.origin, "--chromium", str(program)]
            self.assert_error(crawl, USAGE, words, "--no-sandbox")

    def test_a_password_in_a_bad_url_is_not_repeated(self):
        url = "https://me:open/sesame@shop.example/"
        for command in (["crawl", url], ["page", url], ["crawl", "a.example", "--map-origin", url]):
            with self.subTest(command=command):
                self.assert_error(command, USAGE, "https://***@shop.example/")

    def test_unreachable_seed(self):
        # Bound but not listening, so it refuses connections and nobody else can take it.
        closed = self.enterContext(socket.socket())
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        self.assert_error(["crawl", f"http://{address}/"], FAILURE, address, "connect")

    def test_seed_that_is_not_found(self):
        self.assert_error(["crawl", f"{self.site.origin}/gone"], FAILURE, "/gone", "404")

    def test_unwritable_data_directory(self):
        # Permissions would not stop root; a file in the way stops everyone.
        (self.folder / "file").touch()
        self.target = ["--data-dir", "file/data"]
        self.assert_error(["crawl", self.site.origin], FAILURE, "file/data")
        self.assertFalse(self.site.requests)

    def test_data_directory_in_use(self):
        command = ["crawl", self.site.origin, "--render", "never"]
        self.site.hold(["/"])
        first = self.start(*command)
        first.wait_until(lambda: self.site.requests["/"], "it asks for the seed")

        self.assert_error(command, FAILURE, str(self.folder / "data"), "in use")

        self.site.release()
        first.wait()
        self.assertEqual(set(self.observations(self.site.origin)), {"/"})
