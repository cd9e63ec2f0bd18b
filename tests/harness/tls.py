"""Certificates of any age, and a proxy that gives loopback servers names and default ports."""

import select
import socket
import socketserver
import ssl
import subprocess
import threading
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from tests.harness.nginx import Certificate

AUTHORITY = """
[ca]
default_ca = own
[own]
database = index.txt
new_certs_dir = .
rand_serial = yes
unique_subject = no
default_md = sha256
policy = any
copy_extensions = copy
[any]
commonName = supplied
"""


def issue(folder, name, issuer=None, *, hosts=(), days=(-1, 89)):
    """A certificate for `hosts`, or else an authority's, valid between two days from now."""
    made = Certificate(folder / f"{name}.pem", folder / f"{name}.key")
    (folder / "ca.cnf").write_text(AUTHORITY)
    (folder / "index.txt").touch()
    names = ",".join(f"DNS:{host}" for host in hosts)
    extension = f"subjectAltName={names}" if hosts else "basicConstraints=critical,CA:TRUE"
    start, end = (f"{datetime.now(UTC) + timedelta(day):%Y%m%d%H%M%S}Z" for day in days)
    request = ["req", "-new", "-noenc", "-subj", f"/CN={name}", "-addext", extension]
    request += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    request += ["-keyout", made.key, "-out", "request.pem"]
    sign = ["ca", "-batch", "-notext", "-config", "ca.cnf", "-in", "request.pem", "-out", made.path]
    sign += ["-startdate", start, "-enddate", end, "-keyfile", (issuer or made).key]
    sign += ["-cert", issuer.path] if issuer else ["-selfsign"]
    for arguments in (request, sign):
        subprocess.run(["openssl", *arguments], cwd=folder, check=True, capture_output=True)
    return made


def secure(site, own, *others):
    """Makes a Site that has not started serve TLS, and present these certificates."""
    chain = own.path.with_suffix(".chain")
    chain.write_text("".join(each.path.read_text() for each in (own, *others)))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(chain, own.key)
    site.socket = context.wrap_socket(site.socket, server_side=True)
    return site


class Relay(socketserver.StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        method, target, version = self.rfile.readline().decode().split()
        headers = b"".join(iter(self.rfile.readline, b"\r\n"))
        url = urlsplit(f"//{target}" if method == "CONNECT" else target)
        site = self.server.routes.get((url.hostname, url.port or 80))
        if site is None:
            self.wfile.write(b"HTTP/1.1 502 No route\r\nContent-Length: 0\r\n\r\n")
            return
        with socket.create_connection(site.server_address) as server:
            if method == "CONNECT":
                self.wfile.write(b"HTTP/1.1 200 Connected\r\n\r\n")
            else:
                start = f"{method} {url.path} {version}\r\nConnection: close\r\n"
                server.sendall(start.encode() + headers + b"\r\n")
            self.pump({self.connection: server, server: self.connection})

    @staticmethod
    def pump(peers):
        try:
            while data := (ready := select.select(peers, [], [])[0][0]).recv(65536):
                peers[ready].sendall(data)
        except ConnectionError:
            pass  # A client hangs up on a certificate that it refuses.


class Proxy(socketserver.ThreadingTCPServer):
    """Passes requests on to the Site in `routes` for their (host, port), and to nothing else."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Relay)
        self.routes = {}
        self.url = f"http://127.0.0.1:{self.server_address[1]}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
