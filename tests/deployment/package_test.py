"""What the Debian package holds. packaging/check runs it as an ordinary user."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path


def output(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


class PackageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        built = "." if "TEST_SRCDIR" in os.environ else "bazel-bin"
        cls.package = Path(output("packaging/make-deb", built, folder, umask=0o077).strip())
        cls.root = folder / "root"
        output("dpkg-deb", "--extract", cls.package, cls.root)
        cls.program = cls.root / "usr/bin/parallax"

    def field(self, name):
        return output("dpkg-deb", "--field", self.package, name).strip()

    def test_is_named_for_the_version_that_the_program_gives(self):
        version, architecture = self.field("Version"), self.field("Architecture")
        self.assertRegex(version, r"^\d+\.\d+\.\d+$")
        self.assertEqual(output(self.program, "--version"), f"parallax {version}\n")
        self.assertEqual(self.package.name, f"parallax_{version}_{architecture}.deb")

    def test_depends_on_the_browser_and_on_each_library_that_is_linked(self):
        # On Debian 13, RE2 is asked for by a name that includes its Abseil's version.
        depends = {re.split(" |-absl", part)[0] for part in self.field("Depends").split(", ")}
        needed = re.findall(r"NEEDED +(\S+)", output("objdump", "-p", self.program))
        owners = output("dpkg-query", "--search", *(f"*-linux-gnu/{name}" for name in needed))
        libraries = {line.split(":")[0] for line in owners.splitlines()}
        self.assertIn("librdkafka1", libraries)
        self.assertEqual(
            depends,
            libraries
            | {"ca-certificates", "chromium-headless-shell", "poppler-data", "poppler-utils"},
        )

    def test_holds_plain_files_that_belong_to_root_and_that_all_can_read(self):
        listing = [line.split() for line in output("dpkg-deb", "-c", self.package).splitlines()]
        self.assertEqual({entry[1] for entry in listing}, {"root/root"})
        unusual = {e[5]: e[0] for e in listing if e[0] not in ("drwxr-xr-x", "-rw-r--r--")}
        self.assertEqual(unusual, {"./usr/bin/parallax": "-rwxr-xr-x"})
        for path in [
            "bash-completion/completions/parallax",
            "fish/vendor_completions.d/parallax.fish",
            "zsh/vendor-completions/_parallax",
            "doc/parallax/copyright",
            "doc/parallax/docs/commands.md",
            "doc/parallax/proto/parallax/v1/observation.proto",
            "parallax/shop/index.html",
        ]:
            self.assertTrue((self.root / "usr/share" / path).read_bytes(), path)

    def test_the_program_is_stripped(self):
        sections = output("readelf", "--section-headers", self.program)
        self.assertIn(".dynsym", sections)
        self.assertNotIn(".symtab", sections)

    def man(self, page):
        env = {"PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8", "MANWIDTH": "80"}
        command = ["man", "--warnings", "--manpath", self.root / "usr/share/man", page]
        shown = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
        self.assertEqual((shown.returncode, shown.stderr), (0, ""))
        return " ".join(shown.stdout.split())

    def test_the_man_pages_have_each_flag_and_example_as_help_gives_them(self):
        commands = re.findall(r"(?m)^  ([a-z]+)  ", output(self.program, "--help"))
        self.assertLessEqual({"crawl", "serve"}, set(commands))
        overview = self.man("parallax")
        for command in commands:
            self.assertIn(f" {command} ", overview)
            page = self.man(f"parallax-{command}")
            help_text = output(self.program, command, "--help")
            entries = re.findall(r"(?m)^  (?:-|parallax ).*(?:\n {4}.*)*", help_text)
            self.assertTrue(entries)
            for entry in entries:
                self.assertIn(" ".join(entry.split()), page)
