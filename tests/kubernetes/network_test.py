"""Who may reach whom under each overlay's NetworkPolicies."""

import tempfile
import unittest
from itertools import product
from pathlib import Path

from tests.kubernetes.manifests import Manifests, copy_of, template_of
from tests.kubernetes.network_policies import Peer, allows

ROLES = ["coordinator", "fetcher", "extractor", "auditor"]
PORTS = [53, 80, 443, 7070, 9000, 9090, 9092, 9093]
PRIVATE = ["10.0.0.1", "100.64.0.1", "169.254.0.1", "172.31.0.1", "192.168.0.1"]
PRIVATE += ["fd00::1", "fe80::1", "2002:a00:1::", "64:ff9b::a00:1"]
OTHERS = {
    "web": Peer(address="203.0.113.1"),
    "web over IPv6": Peer(address="2001:db8::1"),
    "the example broker": Peer(address="192.0.2.1"),
    "the example bucket": Peer(address="198.51.100.1"),
    **{address: Peer(address=address) for address in PRIVATE},
    "dns": Peer({"k8s-app": "kube-dns"}, "kube-system"),
    "prometheus": Peer({}, "monitoring"),
    "client": Peer({}, "shop", {"parallax/client": "true"}),
    "stranger": Peer({"parallax/client": "true", "app.kubernetes.io/name": "parallax"}, "default"),
}
PUBLIC = ["web", "web over IPv6", "the example broker", "the example bucket"]
IN_EVERY_OVERLAY = {
    *product(["fetcher"], PUBLIC, PORTS),
    ("extractor", "fetcher", 7070),
    ("coordinator", "coordinator", 7070),
    ("coordinator", "auditor", 7070),
    ("client", "coordinator", 7070),
    *product(["prometheus"], ROLES, [9090]),
    *product(ROLES, ["dns"], [53]),
}


class NetworkTest(unittest.TestCase):
    def allowed(self, overlay):
        """Each (from, to, port) that touches a pod of the overlay."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        manifests = Manifests.build(copy_of(overlay, folder))
        peers = dict(OTHERS)
        for workload in manifests.workloads:
            name = workload["metadata"]["name"].removeprefix("parallax-")
            peers[name] = Peer(template_of(workload)["metadata"]["labels"], manifests.namespace)
            self.assertTrue(allows(manifests, peers[name], peers["dns"], 53, "UDP"), name)
            self.assertEqual(
                allows(manifests, peers[name], peers["web"], 443, "UDP"), name == "fetcher"
            )
        return {
            (source, target, port)
            for source, target, port in product(peers, peers, PORTS)
            if not (source in OTHERS and target in OTHERS)
            and allows(manifests, peers[source], peers[target], port)
        }

    def test_dev(self):
        own = {
            *product(ROLES, ["kafka"], [9092]),
            *product(ROLES, ["minio"], [9000]),
            *product(["kafka", "minio"], ["dns"], [53]),
        }
        self.assertEqual(self.allowed("dev"), IN_EVERY_OVERLAY | own)

    def test_production(self):
        own = {
            *product(ROLES, ["the example broker"], [9093]),
            *product(ROLES, ["the example bucket"], [443]),
            ("schedule", "coordinator", 7070),
            ("schedule", "dns", 53),
        }
        self.assertEqual(self.allowed("production"), IN_EVERY_OVERLAY | own)
