"""Images, scripts, stylesheets and the rest: how they are requested, checked and exported."""

import signal

from tests.harness.command import ParallaxTest
from tests.harness.server import Server
from tests.harness.site import Handler, Response, Site, page

PNG = b"\x89PNG\r\n\x1a\n" + bytes(100)
TAGGED = {"ETag": '"1"'}
KINDS = """
<link rel=stylesheet href=/css/a.css><link rel='shortcut icon' href=/i.ico>
<link rel=preload as=font href=/f.woff2><link rel=modulepreload href=/m.js>
<link rel=prefetch href=/no1><link rel=preconnect href=/no2>
<script type=text/plain src=/no3></script>
<style>/* url(/no4) */ p { background: url(/inline.png) }</style>
<div style="background: url('/attribute.png'); mask: url(#m)"></div>
<picture><source srcset='/w_1,q_2/s.webp 1x'><img src=/p.png alt=P></picture>
<video src=/v.mp4 poster=/poster.png><source src=blob:x><track src=/t.vtt></video>
<template><img src=/no5></template><!-- <img src=/no6> --><img src=''><img src=data:,><img src=/>
"""


def image(body=PNG):
    return Response(body, content_type="image/png", headers=TAGGED)


def css(text):
    return Response(text, content_type="text/css", headers=TAGGED)


def script(text="", status=200):
    return Response(text, status, "text/javascript")


class ValidatingHandler(Handler):
    """Answers 304 to a matching ETag, and sends /endless.png for as long as it is read."""

    def do_GET(self):
        tag = self.server.pages.get(self.path, Response()).headers.get("ETag")
        if tag and self.headers["If-None-Match"] == tag:
            self.server.unchanged.append(self.path)
            self.send_response(304)
            self.end_headers()
        elif self.path == "/endless.png":
            self.send_response(200)
            self.send_header("Content-Type", "image/png")
            self.end_headers()
            while True:
                self.wfile.write(PNG * 1000)
        else:
            super().do_GET()


class ResourcesTest(ParallaxTest):
    def serve(self, pages):
        site = Site(pages)
        site.RequestHandlerClass = ValidatingHandler
        site.unchanged = []
        return self.enterContext(site)

    def command(self, site, *flags):
        return ["crawl", site.origin, "--render", "never", *flags]

    def resources(self, site):
        return {row["url"].removeprefix(site.origin): row for row in self.export("resources")}

    def fired(self, site, check):
        return {path for path, fired in self.findings(site.origin) if fired == check}

    def test_each_kind_is_requested_once_and_is_no_page(self):
        site = self.serve({
            "/": page("Home", KINDS, links=["/a", "/p.png"]),
            "/a": page("A", "<link rel=stylesheet href=/css/a.css><link rel=prev href=/>"),
            "/css/a.css": css("@import 'b.css'; p { background: url(../p.png) }"),
            "/css/b.css": css("@import 'a.css'; @font-face { src: url(g.ttf) }"),
            "/p.png": image(),
        })  # fmt: skip
        self.parallax(*self.command(site, "--max-pages", "3"))
        resources = self.resources(site)
        images = ["/inline.png", "/attribute.png", "/w_1,q_2/s.webp", "/p.png", "/poster.png"]
        self.assertEqual(
            {path: row["kind"] for path, row in resources.items()},
            dict.fromkeys(images, "image")
            | dict.fromkeys(["/css/a.css", "/css/b.css"], "stylesheet")
            | dict.fromkeys(["/f.woff2", "/css/g.ttf"], "font")
            | dict.fromkeys(["/v.mp4", "/t.vtt"], "media")
            | {"/i.ico": "icon", "/m.js": "script"},
        )
        self.assertEqual({site.requests[path] for path in ["/", *resources]}, {1})
        self.assertEqual(set(self.observations(site.origin)), {"/", "/a", "/p.png"})
        self.assert_fields(
            resources["/p.png"], statusCode=200, contentType="image/png", bytes=108, pageCount=2
        )
        font = self.findings(site.origin)["/css/g.ttf", "font-broken"]
        self.assertEqual(font["relatedUrls"], [site.origin + "/", site.origin + "/a"])

    def test_robots_excludes_and_other_hosts_are_respected(self):
        other = self.serve({})
        paths = ["/closed.png", "/excluded.png", other.origin + "/a.png", "/open.png"]
        site = self.serve({
            "/robots.txt": Response("User-agent: *\nDisallow: /closed", content_type="text/plain"),
            "/": page("Home", "".join(f"<img src={path} alt=A>" for path in paths)),
        })  # fmt: skip
        for flags, statuses in [
            (["--no-resources"], [None, None, None, None]),
            (["--exclude", "excluded"], [None, None, None, 404]),
            (["--check-external"], [None, 404, 404, 404]),
        ]:
            self.parallax(*self.command(site, *flags))
            resources = self.resources(site)
            self.assertEqual([resources[path]["statusCode"] for path in paths], statuses)
            self.assertEqual(self.fired(site, "image-blocked"), {"/closed.png"})
        self.assertEqual([site.requests[path] for path in paths], [0, 1, 0, 2])
        self.assertEqual(other.requests["/a.png"], 1)

    def test_a_recrawl_asks_conditionally_and_a_repair_is_a_fix(self):
        site = self.serve({
            "/": page("Home", "<link rel=stylesheet href=/a.css><img src=/a.png alt=A>"),
            "/a.css": css("p { background: url(/b.png) }"),
            "/a.png": image(),
        })  # fmt: skip
        self.parallax(*self.command(site))
        first = self.resources(site)
        self.parallax(*self.command(site))
        self.assertEqual(self.resources(site), first)
        self.parallax(*self.command(site, "--max-age", "1h"))
        self.assertEqual(self.resources(site), first)
        self.assertEqual(sorted(site.unchanged), ["/a.css", "/a.png"])

        site.pages["/b.png"] = image()
        self.assertIn("1 fixed", self.parallax(*self.command(site, "--force")).stdout)
        self.assertEqual((len(site.unchanged), site.requests["/a.png"]), (2, 2))

    def test_a_large_file_is_not_read_to_its_end(self):
        body = "<img src=/large.png alt=A><img src=/endless.png alt=B>"
        site = self.serve({"/": page("Home", body), "/large.png": image(PNG * 200_000)})
        self.parallax(*self.command(site))
        resources = self.resources(site)
        self.assert_fields(resources["/large.png"], statusCode=200, bytes=len(PNG) * 200_000)
        self.assert_fields(resources["/endless.png"], statusCode=200, bytes=None)
        self.assertIn("/large.png", self.fired(site, "image-oversized"))

    def test_a_killed_crawl_asks_again_only_for_what_was_in_flight(self):
        site = self.serve({
            "/": page("Home", "<link rel=stylesheet href=/a.css>"),
            "/a.css": css("p { background: url(/held.png) }"),
        })  # fmt: skip
        site.hold(["/held.png"])
        command = self.command(site, "--timeout", "300s")
        crawl = self.start(*command)
        crawl.wait_until(lambda: site.requests["/held.png"], "it asks for the image")
        crawl.signal(signal.SIGKILL)
        crawl.wait(-signal.SIGKILL)
        site.release()
        self.parallax(*command)
        self.assertEqual([site.requests[path] for path in ["/a.css", "/held.png"]], [1, 2])
        self.assertEqual(self.fired(site, "image-broken"), {"/held.png"})

    def test_a_request_of_the_renderer_serves_on_a_server_too(self):
        server = Server("all", self.target, self.folder, self.env)
        self.addCleanup(server.close)
        self.target = ["--server", server.await_ready().address]
        style = "<link rel=stylesheet href=/a.css>"
        site = self.serve({
            "/": page("Home", style + "<script src=/a.js></script>", links=["/down"]),
            "/down": page("Down", "<script src=/down.js></script>"),
            "/a.css": css("p { background: url(/a.png) }"),
            "/a.js": script("import('/chunk.js').catch(() => {})"),
            "/down.js": script(status=500),
        })  # fmt: skip
        self.parallax("crawl", site.origin, "--retries", "0")
        for path in ["/a.css", "/a.js", "/a.png", "/chunk.js"]:
            self.assertEqual(site.requests[path], 1, path)
        self.assertEqual(self.fired(site, "script-broken"), {"/chunk.js", "/down.js"})
        self.assertEqual(self.fired(site, "render-resource-unavailable"), {"/down"})
        findings = self.findings(site.origin)
        self.assertEqual(
            findings["/down", "render-resource-unavailable"]["causedBy"],
            findings["/down.js", "script-broken"]["findingId"],
        )
