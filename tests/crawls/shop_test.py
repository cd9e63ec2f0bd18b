"""examples/shop, the first crawl of most users."""

import shutil

from tests.harness.command import ParallaxTest

ORIGIN = "http://localhost"
PRODUCTS = [f"/gear/{name}.html" for name in ["tent", "boots", "jacket", "stove", "torch", "flask"]]
PAGES = {"/", "/about/", "/gear/", *PRODUCTS}

FINDINGS = {
    ("/about/", "head-closed-early"),
    ("/gear/", "parity-content-js-only"),
    ("/gear/", "parity-links-js-only"),
    ("/gear/", "parity-title-differs"),
    ("/gear/boots.html", "canonical-to-unrelated-page"),
    ("/gear/boots.html", "parity-canonical-changed"),
    ("/gear/boots.html", "sitemap-url-not-indexable"),
    ("/gear/flask.html", "jsonld-parse-error"),
    ("/gear/flask.html", "page-reachable-only-via-js"),
    ("/gear/jacket.html", "parity-structured-data-differs"),
    ("/gear/stove.html", "page-reachable-only-via-js"),
    ("/gear/stove.html", "render-js-exception"),
    ("/gear/tent.html", "parity-noindex-removed"),
    ("/gear/tent.html", "sitemap-url-not-indexable"),
    ("/gear/torch.html", "page-reachable-only-via-js"),
    ("/gear/torch.html", "render-resource-unavailable"),
    ("/robots.txt", "ai-group-skips-wildcard-rules"),
}


class ShopTest(ParallaxTest):
    def setUp(self):
        super().setUp()
        # Bazel provides the files as links that lead out of their folder.
        shutil.copytree("examples/shop", self.folder / "shop")

    def test_gives_exactly_its_findings(self):
        summary = self.parallax("crawl", "shop").stdout

        findings = self.findings(ORIGIN)
        self.assertEqual(set(findings), FINDINGS)
        self.assert_fields(
            findings["/gear/boots.html", "parity-canonical-changed"]["evidence"],
            raw=f"{ORIGIN}/gear/boots.html",
            rendered=f"{ORIGIN}/gear/",
        )
        self.assertIn("parity-noindex-removed", summary)
        self.assertIn("/gear/tent.html", summary)

        seen = self.observations(ORIGIN)
        self.assertEqual(set(seen), PAGES)
        self.assert_fields(seen["/"], renderStatus="rendered", llmsTxtPresent=True)
        self.assert_fields(seen["/about/"], renderStatus="not-needed", renderedTitle=None)
        js_only = [link["href"] for link in seen["/gear/"]["internalLinks"] if link["isJsOnly"]]
        self.assertEqual(js_only, [ORIGIN + path for path in PRODUCTS])

    def test_without_rendering_only_the_sitemap_leads_to_some_products(self):
        self.parallax("crawl", "shop", "--render", "never")

        seen = self.observations(ORIGIN)
        self.assertEqual(set(seen), PAGES)
        unlinked = {path for path, page in seen.items() if page["depth"] is None}
        self.assertEqual(unlinked, set(PRODUCTS[3:]))

    def test_the_summary_names_the_command_as_it_was_called(self):
        self.env["PARALLAX_COMMAND"] = "tools/run"
        crawl = self.parallax("crawl", "shop", "--render", "never")
        self.assertIn("tools/run export", crawl.stdout + crawl.stderr)
