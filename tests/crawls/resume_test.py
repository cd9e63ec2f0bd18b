"""A crawl that is under way: looking at it, stopping it, and carrying on."""

import signal

from tests.harness.command import ParallaxTest
from tests.harness.site import Site, page

EARLY = [f"/early/{number}" for number in range(30)]
LATE = [f"/late/{number}" for number in range(30)]
BEFORE_GATE = {"/", *EARLY}
EVERYTHING = {*BEFORE_GATE, "/gate", *LATE}


class ResumeTest(ParallaxTest):
    def setUp(self):
        """Starts a crawl and lets it run until only /gate, which leads to the rest, is left."""
        super().setUp()
        pages = {path: page(path, links=["/"]) for path in EARLY + LATE}
        pages["/"] = page("Home", links=[*EARLY, "/gate"])
        pages["/gate"] = page("Gate", links=LATE)
        self.site = self.enterContext(Site(pages))
        self.site.hold(["/gate"])
        self.command = ["crawl", self.site.origin, "--render", "never", "--timeout", "300s"]
        self.crawl = self.start(*self.command)
        self.crawl.wait_until(lambda: self.site.requests["/gate"], "it asks for the gate")
        self.crawl.wait_until(lambda: self.seen() == BEFORE_GATE, "the early pages are stored")

    def seen(self):
        return set(self.observations(self.site.origin))

    def assert_resumes(self):
        self.assertEqual(self.seen(), BEFORE_GATE)
        crawl_id = self.crawl_status()["crawlId"]
        self.site.release()

        self.parallax(*self.command)

        self.assert_fields(self.crawl_status(), crawlId=crawl_id, state="finished")
        seen = self.observations(self.site.origin)
        self.assertEqual(set(seen), EVERYTHING)
        self.assertEqual({record["statusCode"] for record in seen.values()}, {200})
        repeated = {path for path in EVERYTHING if self.site.requests[path] > 1}
        self.assertEqual(repeated, {"/gate"})

    def test_status_and_export_work_while_it_runs(self):
        status = self.crawl_status()
        self.assertEqual(status["state"], "running")
        self.assert_fields(status["counts"], done=len(BEFORE_GATE), queued=1)
        self.assertIn("running", self.parallax("status").stdout)

        self.site.release()
        self.crawl.wait()
        self.assertEqual(self.seen(), EVERYTHING)

    def test_resumes_after_an_interrupt(self):
        self.crawl.signal(signal.SIGINT)
        self.crawl.wait(130)
        self.assert_resumes()

    def test_resumes_after_a_kill(self):
        self.crawl.signal(signal.SIGKILL)
        self.crawl.wait(-signal.SIGKILL)
        self.assert_resumes()

    def test_other_options_need_a_restart(self):
        crawl_id = self.crawl_status()["crawlId"]
        self.crawl.signal(signal.SIGINT)
        self.crawl.wait(130)
        self.site.release()

        self.assertIn("--restart", self.parallax(*self.command, "--list", status=2).stderr)
        self.parallax(*self.command, "--list", "--restart")
        self.assertNotEqual(self.crawl_status()["crawlId"], crawl_id)
        self.assertEqual(self.seen(), {"/"})


class RepeatedKillTest(ParallaxTest):
    def test_kills_at_full_speed_lose_and_repeat_nothing(self):
        paths = ["/", *(f"/{number}" for number in range(1, 600))]
        pages = {
            path: page(path, links=paths[3 * index + 1 : 3 * index + 4])
            for index, path in enumerate(paths)
        }
        site = self.enterContext(Site(pages))
        command = ["crawl", site.origin, "--render", "never", "--timeout", "300s"]
        site.hold(paths[-1:])  # No run may finish before its kill.
        for progress in [1, 40, 150, 300, 450]:
            crawl = self.start(*command)
            crawl.wait_until(lambda n=progress: len(site.requests) >= n, f"request {progress}")
            crawl.close()
        site.release()

        self.parallax(*command)

        seen = self.observations(site.origin)
        self.assertEqual(
            {path: record["rawTitle"] for path, record in seen.items()},
            {path: path for path in paths},
        )
