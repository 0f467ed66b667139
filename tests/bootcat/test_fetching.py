"""Every request here goes to a server that the test started on loopback."""

import gzip
import shutil
import socket
import ssl
import subprocess
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from ipaddress import ip_network
from itertools import chain, pairwise, repeat

import pytest

from termloom.bootcat import fetching
from termloom.bootcat.addresses import PRIVATE, is_allowed
from termloom.bootcat.pages import web_pages
from termloom.bootcat.robots import parse_rules
from termloom.bootcat.settings import Growth
from termloom.sources.http import retry_after
from tests.bootcat.corpora import LOOPBACK
from tests.bootcat.web import Reply, page, redirect, serve

NOT_PUBLIC = """
    127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 192.0.0.9
    255.255.255.255 :: ::1 fe80::1%1 fc00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1
    64:ff9b::10.0.0.1 2002:a00:1::
"""
JAPANESE = "当館の露天風呂は源泉かけ流しです。ご予約の際は、朝食の有無をお知らせください。"


@pytest.fixture
def site():
    with serve() as site:
        site.routes["/a"] = page("Some text.")
        yield site


@pytest.fixture
def forbidden(site):
    """A second server, on the same port of an address that is not allowed."""
    with ExitStack() as stack:
        try:
            other = stack.enter_context(serve("127.0.0.2", int(site.url.rpartition(":")[2])))
        except OSError:
            pytest.skip("this system has one loopback address")
        other.routes["/a"] = page("Private text.")
        yield other


def fetch(*urls, **settings):
    growth = Growth.parse({"provider": "pubmed", "everyday": True, **LOOPBACK, **settings})
    pages = {page.url: page for page in web_pages(fetching.Fetcher(growth), urls)}
    return [pages[url] for url in urls]


def faults(*urls, **settings):
    return [page.fault for page in fetch(*urls, **settings)]


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_the_address_check_refuses_all_that_is_not_public(address):
    assert not is_allowed(address)


def test_the_address_check_allows_what_is_public_or_named():
    assert all(map(is_allowed, ["93.184.1.1", "2a00:1::1", "64:ff9b::93.184.1.1"]))
    assert is_allowed("10.1.2.3", [ip_network("10.1.0.0/16")])
    assert not is_allowed("10.2.2.3", [ip_network("10.1.0.0/16")])


def test_loopback_is_refused_by_default_by_number_and_by_name(site):
    urls = [f"{site.url}/a", f"{site.url}/a".replace("127.0.0.1", "localhost")]
    assert faults(*urls, allow_networks=[]) == [PRIVATE, PRIVATE]
    assert site.requests == []


def test_a_redirect_to_a_private_address_is_refused(site, forbidden):
    site.routes["/away"] = redirect(f"{forbidden.url}/a")
    assert faults(f"{site.url}/away") == [PRIVATE]
    site.routes["/robots.txt"] = redirect(f"{forbidden.url}/a")
    assert faults(f"{site.url}/a") == [PRIVATE]
    assert forbidden.requests == []


def test_a_name_that_turns_private_is_refused(site, forbidden, monkeypatch):
    def resolve(host, port, *arguments, **settings):
        asked.append(host)
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (next(addresses), port))]

    asked, addresses = [], chain(["127.0.0.1"], repeat("127.0.0.2"))
    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    assert faults(f"{site.url}/a".replace("127.0.0.1", "localhost")) == [PRIVATE]
    assert (site.paths(), forbidden.requests) == (["/robots.txt"], [])
    assert asked == ["localhost", "localhost"]  # once for each request
    assert site.requests[0].headers["Host"].startswith("localhost:")


def test_a_certificate_is_checked_against_the_name_and_not_the_address(tmp_path, monkeypatch):
    if not shutil.which("openssl"):
        pytest.skip("openssl makes the certificate")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext"
    files = ["-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), "subjectAltName=DNS:localhost", *files], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with serve(tls=tls) as site:
        site.routes["/a"] = page("Some text.")
        urls = [f"{site.url}/a".replace("127.0.0.1", "localhost"), f"{site.url}/a"]
        assert faults(*urls) == [None, "no secure connection"]


def test_a_body_that_is_packed_twice_is_not_unpacked(site):
    headers = {"Content-Type": "text/html", "Content-Encoding": "gzip, gzip"}
    site.routes["/a"] = Reply(gzip.compress(gzip.compress(b"Some text.")), headers=headers)
    assert faults(f"{site.url}/a") == ["a broken reply"]


def test_robots_txt_is_read_once_and_obeyed_after_redirects_too(site):
    rules = b"\xef\xbb\xbfUser-agent: termloom\nDisallow: /no\nCrawl-delay: 0.2\n"
    site.routes |= {"/robots.txt": Reply(rules), "/b": redirect("/no")}
    refused = "forbidden by robots.txt"
    assert faults(*(f"{site.url}/{path}" for path in ("a", "no", "b"))) == [None, refused, refused]
    assert site.paths() == ["/robots.txt", "/a", "/b"]
    assert all(b.time - a.time >= 0.19 for a, b in pairwise(site.requests))
    assert site.requests[0].headers["User-Agent"].startswith("termloom/")


@pytest.mark.parametrize(
    ("agent", "ours"),
    [
        *((agent, True) for agent in ("termloom", "TermLoom/0.1", "termloom # us", "termloom*")),
        *((agent, False) for agent in ("term", "t", "term*", "loom", "termloom-news", "termlooms")),
    ],
)
def test_a_group_applies_only_if_it_names_our_whole_product_token(agent, ours):
    rules = parse_rules(f"User-agent: {agent}\rDisallow: /a\r\ruseragent *\rDisallow: /b".encode())
    allowed = [rules.can_fetch(f"https://pages.example/{path}", "termloom") for path in "ab"]
    assert allowed == [not ours, ours]


def test_a_robots_txt_that_fails_allows_nothing(site):
    site.routes["/robots.txt"] = Reply(status=500)
    assert faults(f"{site.url}/a") == ["HTTP 500 for robots.txt"]
    assert site.paths() == ["/robots.txt"]


def test_a_host_gets_one_request_at_a_time_while_others_go_on(site):
    site.routes |= {"/slow": Reply(b"x", seconds=1), "/b": page("More.")}
    with serve() as second:
        second.routes["/a"] = page("Other.")
        other = second.url.replace("127.0.0.1", "localhost")
        fetch(f"{site.url}/slow", f"{site.url}/b", f"{other}/a", delay=0.1)
    slow, after = site.requests[1:]
    assert after.time - slow.time >= 1.09
    assert second.requests[-1].time < after.time


def test_retry_after_is_waited_for_and_a_long_one_ends_the_visit(site, monkeypatch):
    monkeypatch.setattr(fetching, "RETRY_SECONDS", (0,))
    site.routes["/b"] = [Reply(status=429, headers={"Retry-After": "1"}), page("Now.")]
    assert faults(f"{site.url}/b") == [None]
    assert site.requests[2].time - site.requests[1].time >= 0.99

    site.routes["/b"] = Reply(status=503, headers={"Retry-After": "3600"})
    assert faults(f"{site.url}/b", f"{site.url}/a") == ["the host asks for a long wait"] * 2
    assert "/a" not in site.paths()


def test_retry_after_may_be_a_date():
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=500), usegmt=True)
    assert 400 < retry_after(soon) <= 500
    assert retry_after("soon") == retry_after(None) == 0


def test_each_limit_names_its_cause(site):
    packed = {"Content-Type": "text/html", "Content-Encoding": "gzip"}
    cases = {
        "too large": Reply(gzip.compress(b" " * 3_000_000), headers=packed),
        "a broken reply": Reply(b"not gzip", headers=packed),
        "not a text": Reply(b"GIF89a", headers={"Content-Type": "image/gif"}),
        "unreadable": Reply(b"%PDF-", headers={"Content-Type": "application/pdf"}),
        "too many redirects": redirect("/4"),
        "not a web address": redirect("mailto:nobody"),
        "HTTP 410": Reply(status=410),
    }
    site.routes |= {f"/{number}": reply for number, reply in enumerate(cases.values())}
    urls = [f"{site.url}/{number}" for number in range(len(cases))]
    assert faults(*urls, max_megabytes=1) == list(cases)
    site.routes["/a"].seconds = 3
    assert faults(f"{site.url}/a", timeout=0.3) == ["too slow"]


@pytest.mark.parametrize("encoding", ["utf-8", "shift_jis", "euc-jp", "iso-2022-jp"])
@pytest.mark.parametrize("declared", ["header", "meta", None])
def test_japanese_pages_are_decoded_and_lose_their_menu(site, encoding, declared):
    site.routes["/a"] = page(JAPANESE, "ja", encoding, declared)
    [found] = fetch(f"{site.url}/a")
    assert found.text.strip().startswith(JAPANESE)
    assert found.title == JAPANESE[:20]


def test_a_page_with_windows_characters_and_wrapped_source_lines_is_whole(site):
    body = f"<p>①{JAPANESE[:5]}\n  {JAPANESE[5:]}</p>".encode("cp932")
    site.routes["/a"] = Reply(body, headers={"Content-Type": "text/html; charset=Shift_JIS"})
    assert fetch(f"{site.url}/a")[0].text.strip() == f"①{JAPANESE}"


def test_real_legacy_pages_are_japanese(site, shared_data):
    for file in (shared_data / "ja/legacy_html").iterdir():
        site.routes["/a"] = Reply(file.read_bytes())
        text = fetch(f"{site.url}/a")[0].text
        assert "の" in text and "\ufffd" not in text, file.name
