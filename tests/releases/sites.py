"""The sites that each release's archive has crawled. Archives depend on them: only add to them."""

from tests.harness.site import Response, Site

# Requests go to the test's server as a proxy, so stored URLs do not hold its port.
ORIGIN = "http://127.0.0.2"
CHAIN_LENGTH = 12
PAUSED_AFTER = 5


def html(title, body, head=""):
    return f'<!doctype html><html lang="en"><title>{title}</title>{head}<body>{body}'


def shop(price, nonce):
    """`price` is text that readers see; `nonce` changes bytes and nothing else."""
    script = "<script>fetch('/api').then(r => r.text()).then(t => document.body.append(t))</script>"
    paths = ["/priced", "/nonce", "/tagged", "/app", "/old", "/missing", "/private", "/notes.txt"]
    return {
        "/robots.txt": Response("User-agent: *\nDisallow: /private\n", content_type="text/plain"),
        "/": Response(html("Home", "".join(f'<a href="{path}">{path}</a> ' for path in paths))),
        "/priced": Response(html("Lantern", f"<h1>Lantern</h1><p>It costs {price} pounds.")),
        "/nonce": Response(html("Rope", "<p>Thirty metres.", f'<style nonce="{nonce}"></style>')),
        "/tagged": Response(html("Map", "<p>Waterproof paper."), headers={"ETag": '"map"'}),
        "/app": Response(html("Reviews", script)),
        "/api": Response("A script loaded this review.", content_type="text/plain"),
        "/old": Response(status=301, headers={"Location": "/priced"}),
        "/notes.txt": Response("Plain text.", content_type="text/plain"),
    }


def chain():
    return {
        f"/{i}": Response(html(f"Page {i}", f'<a href="/{(i + 1) % CHAIN_LENGTH}">next</a>'))
        for i in range(CHAIN_LENGTH)
    }


def serve(test, pages):
    """Serves `pages` as ORIGIN to the commands that `test` runs from now on."""
    site = test.enterContext(Site({ORIGIN + path: reply for path, reply in pages.items()}))
    test.env["http_proxy"] = site.origin
    return site
