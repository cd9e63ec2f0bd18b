"""Runs the Parallax services of compose.yaml, as Compose resolves them, on loopback."""

import json
import subprocess

from tests.harness.cluster import ROLES, Broker
from tests.harness.command import ParallaxTest
from tests.harness.server import Server
from tests.harness.site import Site, page


class ComposeTest(ParallaxTest):
    def test_the_services_complete_a_crawl(self):
        command = ["docker-compose", "--file", "compose.yaml", "config", "--format", "json"]
        services = json.loads(subprocess.check_output(command))["services"]
        advertised = services.pop("kafka")["environment"]["KAFKA_ADVERTISED_LISTENERS"]
        self.assertEqual(set(services), set(ROLES))

        broker = self.enterContext(Broker())
        servers = {}
        for name, service in services.items():
            env = {**self.env, **service["environment"]}
            self.assertEqual(f"PLAINTEXT://{env['PARALLAX_BROKERS']}", advertised)
            env["PARALLAX_BROKERS"] = broker.address
            (volume,) = service["volumes"]
            for variable in ["PARALLAX_DATA_DIR", "PARALLAX_BODY_STORE"]:
                self.assertTrue(env[variable].startswith(volume["target"] + "/"))
                env[variable] = f"{self.folder}/{volume['source']}{env[variable]}"
            serve, role, *flags = service["command"]
            self.assertEqual(serve, "serve")
            servers[name] = Server(role, [*flags, "--log-format=json"], self.folder, env)
            self.addCleanup(servers[name].close)
        for server in servers.values():
            server.await_ready()

        script = "<script>document.title = 'Rendered'</script>"
        site = self.enterContext(Site({"/": page("Raw", script)}))
        self.target = ["--server", servers["coordinator"].address]
        self.parallax("crawl", site.origin)
        seen = self.observations(site.origin)["/"]
        self.assert_fields(seen, rawTitle="Raw", renderedTitle="Rendered")
