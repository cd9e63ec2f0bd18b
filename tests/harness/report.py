"""Reads the HTML report in Chromium."""

from tests.harness.chromium import Chromium
from tests.harness.command import ParallaxTest

VIEWS = ["overview", "issues", "findings", "pages", "structure", "resources", "redirects"]
VIEWS += ["agents", "changes", "trend", "coverage"]


class ReportCase(ParallaxTest):
    """Fails if the report throws, logs an error or makes a request."""

    def setUp(self):
        super().setUp()
        self.tab = self.enterContext(Chromium())
        self.tab.resize(1280, 900)
        self.file = self.folder / "parallax-report.html"

    def tearDown(self):
        self.assertEqual(self.tab.params_of("Runtime.exceptionThrown"), [])
        self.assertEqual(self.tab.params_of("Log.entryAdded"), [])
        for sent in self.tab.params_of("Network.requestWillBeSent"):
            self.assertIn(sent["request"]["url"], [self.file.resolve().as_uri(), "data:,"])
