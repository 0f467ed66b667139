"""A small web on loopback: pages, and a full-text index of them that speaks SearXNG's protocol."""

import json
import random
import re
import sqlite3
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock, Thread
from urllib.parse import parse_qsl, urlsplit

RESULTS_A_PAGE = 6
ENCODINGS = {"ja": ("utf-8", "shift_jis", "euc-jp", "iso-2022-jp"), "en": ("utf-8", "cp1252")}
MENUS = {
    "ja": ("トップページ", "サイトマップ", "プライバシーポリシー", "会員ログイン"),
    "en": ("Homepage", "Sitemap", "Privacy policy", "Member login"),
}
FOOTERS = {"ja": "無断転載禁止。著作権表示。", "en": "Reproduction prohibited. Copyright notice."}


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=lambda: {"Content-Type": "text/html"})
    seconds: float = 0


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    time: float


def as_json(content, status=200, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Reply(json.dumps(content).encode(), status, headers)


def redirect(url):
    return Reply(status=302, headers={"Location": url})


@dataclass
class Site:
    """A route is a reply, a list of replies to give in turn, or a function of the request."""

    url: str = ""
    routes: dict = field(default_factory=dict)
    requests: list = field(default_factory=list)

    def paths(self):
        return [request.path for request in self.requests]

    def answer(self, request):
        self.requests.append(request)
        route = self.routes.get(request.path, Reply(status=404))
        if isinstance(route, list):
            return route.pop(0) if len(route) > 1 else route[0]
        return route(request) if callable(route) else route


@contextmanager
def serve(address="127.0.0.1", port=0, tls=None):
    site = Site()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            query = dict(parse_qsl(url.query or form))
            reply = site.answer(Request(url.path, query, self.headers, time.monotonic()))
            time.sleep(reply.seconds)
            with suppress(OSError):  # the client may have given up
                self.send_response(reply.status)
                for name, value in reply.headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(reply.body)

        do_POST = do_GET

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer((address, port), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        site.url = f"{'https' if tls else 'http'}://{address}:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()


def page(text, language="en", encoding="utf-8", declared="header"):
    """With a menu and a footer that no tag marks as such."""
    meta = f'<meta charset="{encoding}">' if declared == "meta" else ""
    menu = " | ".join(f'<a href="/{n}">{name}</a>' for n, name in enumerate(MENUS[language]))
    body = "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())
    markup = (
        f"<html><head>{meta}<title>{escape(text[:20])}</title></head>"
        f"<body><div>{menu}</div>{body}<div>{FOOTERS[language]}</div></body></html>"
    )
    kind = f"text/html; charset={encoding}" if declared == "header" else "text/html"
    return Reply(markup.encode(encoding, "xmlcharrefreplace"), headers={"Content-Type": kind})


class Index:
    """SQLite's FTS5. Like a web engine, it lists pages with all the words, then with any."""

    def __init__(self, site):
        self.site, self.lock = site, Lock()
        self.database = sqlite3.connect(":memory:", check_same_thread=False)
        self.database.execute("CREATE VIRTUAL TABLE pages USING fts5(path UNINDEXED, text)")
        site.routes["/search"] = self.search

    def add(self, path, text, reply):
        self.site.routes[path] = reply
        self.database.execute("INSERT INTO pages VALUES (?, ?)", [path, _spaced(text)])

    def search(self, request):
        if request.query.get("format") != "json":
            return Reply(status=403)
        terms = re.findall(r'"[^"]+"|\S+', request.query["q"])
        phrases = ['"' + _spaced(term.strip('"')) + '"' for term in terms]
        select = "SELECT path FROM pages WHERE pages MATCH ? ORDER BY rank, path"
        with self.lock:
            paths = {
                path: None
                for operator in (" AND ", " OR ")
                for (path,) in self.database.execute(select, [operator.join(phrases)])
            }
        start = (int(request.query.get("pageno", 1)) - 1) * RESULTS_A_PAGE
        shown = list(paths)[start : start + RESULTS_A_PAGE]
        results = [{"url": self.site.url + path, "title": path} for path in shown]
        return as_json({"results": results, "unresponsive_engines": []})


def _spaced(text):
    return re.sub(r"([ぁ-ヿ一-鿿])", r" \1 ", text)


def build_web(site, topics, language):
    """Serve each topic's texts at /TOPIC/N, with the faults of the real web among them."""
    index, chance = Index(site), random.Random(0)
    site.routes["/robots.txt"] = Reply(b"User-agent: *\nDisallow: /*/secret")
    for topic, texts in topics.items():
        for number, text in enumerate(texts):
            path = f"/{topic}/{number}"
            declared = chance.choice(["header", "meta", None])
            reply = page(text, language, chance.choice(ENCODINGS[language]), declared)
            reply.seconds = 0.1 if number % 40 == 3 else 0
            index.add(path, text, reply)
            extras = {
                0: (f"{path}/copy", page(f"{text}\n2031-04-05", language)),
                4: (f"{path}/broken", Reply(status=500)),
                8: (f"{path}/gone", Reply(status=404)),
                12: (f"/{topic}/secret{number}", reply),
                16: (f"{path}/moved", redirect(path)),
            }
            if extra := extras.get(number % 20):
                index.add(extra[0], text, extra[1])


def by_topic(urls):
    counts = defaultdict(int)
    for url in urls:
        counts[urlsplit(url).path.split("/")[1]] += 1
    return counts
