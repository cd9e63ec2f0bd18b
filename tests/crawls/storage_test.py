"""The data directory: when it is full, damaged or too new, and when it is pruned."""

import hashlib
import random
import resource
import shutil

from tests.harness import nginx
from tests.harness.command import ParallaxTest
from tests.harness.site import UNPACKED, Site, page

LEAVES = [f"/leaf/{number}" for number in range(40)]


def noise(seed, size):
    """Text that hardly compresses."""
    return random.Random(seed).randbytes(size // 2).hex()


class StorageTest(ParallaxTest):
    def setUp(self):
        super().setUp()
        self.data = self.folder / "data"

    def crawl(self, site, *flags):
        self.parallax("crawl", site.origin, "--render", "never", *flags)

    def files(self, pattern="**/*"):
        return [path for path in self.data.glob(pattern) if path.is_file()]

    def assert_survives_a_full_disk(self, leaf, room):
        """No file may grow beyond `room` once the crawl has come to the leaves."""
        pages = {"/": page("/", links=LEAVES)} | {path: leaf(path) for path in LEAVES}
        site = self.enterContext(Site(pages))
        site.hold(LEAVES)
        command = ["crawl", site.origin, "--render", "never", "--timeout", "300s"]
        crawl = self.start(*command)
        crawl.wait_until(lambda: any(site.requests[path] for path in LEAVES), "it asks for a leaf")
        crawl_id = self.crawl_status()["crawlId"]
        resource.prlimit(crawl.child.pid, resource.RLIMIT_FSIZE, (room, room))
        site.release()

        self.assertRegex(crawl.wait(3).stderr, f"{self.data}.*File too large")
        self.assertIn("Resuming", self.parallax(*command).stderr)

        self.assert_fields(self.crawl_status(), crawlId=crawl_id, state="finished")
        titles = {path: seen["rawTitle"] for path, seen in self.observations(site.origin).items()}
        self.assertEqual(titles, {path: path for path in pages})
        self.assertEqual([change["type"] for change in self.export("changes")], ["added"] * 41)
        for path in ["/", *LEAVES[::7]]:
            stored = self.parallax("page", site.origin + path, "--body", "raw").stdout
            self.assertEqual(stored, pages[path].body)

    def test_no_room_for_a_body_stops_the_crawl_and_loses_nothing(self):
        self.assert_survives_a_full_disk(
            lambda path: page(path, f"<!-- {noise(path, 900_000 if path[-1] == '7' else 9)} -->"),
            room=400_000,
        )

    def test_no_room_for_the_database_stops_the_crawl_and_loses_nothing(self):
        self.assert_survives_a_full_disk(page, room=4000)

    def test_a_missing_or_corrupt_body_is_fetched_again(self):
        root = self.folder / "site"
        root.mkdir()
        names = ["missing.html", "corrupt.html", "sound.html"]
        (root / "index.html").write_text(page("Home", links=names).body)
        for name in names:
            (root / name).write_text(page(name, UNPACKED).body)
        server = self.enterContext(nginx.serve(root))
        self.crawl(server)

        def stored(name):
            return self.files("**/" + hashlib.sha256((root / name).read_bytes()).hexdigest())[0]

        def body(name, status=0):
            return self.parallax("page", f"{server.origin}/{name}", "--body", "raw", status=status)

        for flags, kept in [([], "not-modified"), (["--max-age", "1d"], "reused")]:
            stored("missing.html").unlink()
            stored("corrupt.html").write_bytes(b"rubbish")
            self.assertIn("is missing", body("missing.html", 3).stderr)
            self.assertIn("is corrupt", body("corrupt.html", 3).stderr)

            self.crawl(server, *flags)

            seen = self.observations(server.origin)
            for name, retrieval in zip(names, ["fetched", "fetched", kept], strict=True):
                self.assert_fields(seen["/" + name], rawTitle=name, retrieval=retrieval)
                self.assertEqual(body(name).stdout, page(name, UNPACKED).body)
            self.assertEqual(self.export("changes"), [])

    def test_small_pages_share_files_and_a_recrawl_adds_no_body(self):
        paths = [f"/{number}" for number in range(2000)]
        pages = {"/": page("/", links=paths)} | {path: page(path, path) for path in paths}
        site = self.enterContext(Site(pages))
        self.crawl(site)
        bodies = self.files("bodies/*/*/packs/*/*") + self.files("bodies/*/*/bodies/*/*")
        self.assertLess(len(bodies), len(pages) / 3)
        self.assertLess(len(self.files("bodies/*/*/crawls/*/*/*")), 5)

        self.crawl(site)
        self.assertEqual(len(self.files("bodies/*/*/[pb]*/*/*")), len(bodies))
        self.parallax("prune")
        self.assertLess(len(self.files("bodies/*/*/packs/*/*")), 15)
        texts = {row["url"]: row["text"] for row in self.export("pages", "--with-text")}
        self.assertEqual([texts[site.origin + path] for path in paths], paths)

    def test_the_data_directory_becomes_its_owners_alone(self):
        self.data.mkdir()
        site = self.enterContext(Site({"/": page("Home")}))
        for command in [["crawl", site.origin, "--render", "never"], ["status"]]:
            self.data.chmod(0o755)
            self.parallax(*command)
            self.assertEqual(self.data.stat().st_mode & 0o777, 0o700)

    def test_a_damaged_database_is_refused_and_crawls_work_after_its_repair(self):
        pages = {"/": page("/", links=LEAVES)} | {path: page(path) for path in LEAVES}
        site = self.enterContext(Site(pages))
        self.crawl(site)
        self.crawl(site)
        self.assertIn("is sound", self.parallax("repair").stdout)
        sound = shutil.copytree(self.data, self.folder / "sound", ignore=lambda *_: ["socket"])

        for pattern in ["MANIFEST-*", "CURRENT", "FORMAT", "*.sst", "*.log"]:
            with self.subTest(pattern):
                shutil.rmtree(self.data)
                shutil.copytree(sound, self.data)
                file = max(self.files("rocksdb/" + pattern), key=lambda path: path.stat().st_size)
                damaged = b"\xa5" * file.stat().st_size
                file.write_bytes(damaged)
                self.assertIn("parallax repair", self.parallax("export", "pages", status=3).stderr)

                said = self.parallax("repair").stdout
                self.assertIn("Lost" if "." in pattern else "Nothing was lost", said)
                [kept] = self.files("rocksdb.damaged-*/" + file.name)
                self.assertEqual(kept.read_bytes(), damaged)
                self.crawl(site)
                self.assertEqual(len(self.export("pages")), len(pages))

    def test_a_store_from_a_newer_version_is_refused_and_left_untouched(self):
        site = self.enterContext(Site({"/": page("Home")}))
        self.crawl(site)
        (self.data / "rocksdb/FORMAT").write_text("3\n")

        def snapshot():
            return {path: path.stat().st_mtime_ns for path in [self.data, *self.data.rglob("*")]}

        before = snapshot()
        for command in [
            ["crawl", site.origin, "--render", "never"],
            ["status"],
            ["page", site.origin],
            ["prune"],
            ["delete", "--project", "default", "--yes"],
        ]:
            self.assertIn("newer Parallax", self.parallax(*command, status=3).stderr)
        self.assertEqual(snapshot(), before)

    def test_prune_frees_old_crawls_and_keeps_what_pages_need(self):
        site = self.enterContext(Site({"/same": page("Same", "Some text")}))
        for edition in range(3):
            site.pages["/"] = page(f"Edition {edition}", links=["/same"])
            self.crawl(site)

        self.assertIn("Removed 0 crawls", self.parallax("prune").stdout)
        self.assertIn("Removed 0 crawls", self.parallax("prune", "--older-than", "1d").stdout)
        self.parallax("prune", "--keep", "0", status=2)
        before = self.files("bodies/**/*")
        rehearsal = self.parallax("prune", "--keep", "1", "--dry-run").stdout
        self.assertEqual(rehearsal, "Would remove 2 crawls, 2 versions and 4 stored documents.\n")
        self.assertEqual(self.files("bodies/**/*"), before)

        self.assertIn("Removed 1 crawl,", self.parallax("prune", "--keep", "2").stdout)
        self.assertIn("Removed 1 crawl,", self.parallax("prune", "--older-than", "1ms").stdout)

        self.assertEqual(len(self.files("bodies/*/*/packs/*/*")), 1)
        self.assertIn(" 0 stored documents", self.parallax("prune", "--keep", "1").stdout)
        kept = [path.name for path in self.data.glob("bodies/*/*/crawls/*")]
        self.assertEqual(kept, [self.crawl_status()["crawlId"]])
        self.assertEqual(self.parallax("crawls", "--json").stdout.count("\n"), 1)
        for path, response in site.pages.items():
            stored = self.parallax("page", site.origin + path, "--body", "raw").stdout
            self.assertEqual(stored, response.body)

    def test_delete_removes_one_project_and_frees_the_disk(self):
        paths = ["/" + noise(number, 2000) for number in range(100)]
        large = self.enterContext(Site({"/": page("Large", links=paths)}))
        small = self.enterContext(Site({"/": page("Small")}))
        self.crawl(large, "--project", "large")
        self.crawl(small)

        self.env["PARALLAX_PROJECT"] = "large"
        self.assertIn("--project", self.parallax("delete", "--yes", status=2).stderr)
        del self.env["PARALLAX_PROJECT"]
        self.assertIn("--yes", self.parallax("delete", "--project", "large", status=2).stderr)
        self.assertIn("1 site", self.parallax("delete", "--project", "large", "--yes").stdout)

        self.assertFalse((self.data / "bodies/large").exists())
        records = self.files("rocksdb/*.sst") + self.files("rocksdb/*.log")
        self.assertLess(sum(path.stat().st_size for path in records), 20_000)
        self.assertEqual(self.parallax("crawls", "--project", "large").stdout, "")
        self.parallax("page", large.origin, "--project", "large", status=2)
        self.assertEqual(set(self.observations(small.origin)), {"/"})

    def test_delete_cancels_a_running_crawl(self):
        site = self.enterContext(Site({"/": page("Home", links=["/held"])}))
        site.hold(["/held"])
        crawl = self.start("crawl", site.origin, "--render", "never", "--timeout", "300s")
        crawl.wait_until(lambda: site.requests["/held"], "it asks for the held page")
        self.assertIn("unfinished crawl", self.parallax("prune").stderr)

        self.parallax("delete", "--project", "default", "--yes")

        self.assertFalse((self.data / "bodies/default").exists())
        self.assertEqual(self.parallax("crawls").stdout, "")
