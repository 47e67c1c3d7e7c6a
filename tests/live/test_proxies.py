"""The examples in docs/examples, run by the real nginx and Caddy in front of a hosted game.

Only their addresses, files and certificates are replaced: all is on loopback, and no certificate is fetched.
"""

import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest
import requests
from bs4 import BeautifulSoup

from tests.live.postgres import free_port
from tests.live.process import Process, eventually

pytestmark = pytest.mark.proxies

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
LINK = r"/play/\w{16}/\w{40}"


def example(name, replacements):
    text = (EXAMPLES / name).read_text("utf-8")
    for old, new in replacements.items():
        assert old in text, f"{name} no longer has {old!r}"
        text = text.replace(old, new)
    return text


def nginx(folder, https, http, service):
    replacements = {
        "listen 443": f"listen 127.0.0.1:{https}",
        "listen 80": f"listen 127.0.0.1:{http}",
        "127.0.0.1:8080": f"127.0.0.1:{service}",
        "/etc/ssl/referee.example": str(folder),
        "/var/log/nginx": str(folder),
        "referee.example": "localhost",
    }
    temporary = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    # As a distribution has it: both logs are on, and a default server takes what no other does.
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; error_log {folder}/error.log; events {{}}\n"
        f"http {{ {temporary} access_log {folder}/access.log;\n"
        f"server {{ listen 127.0.0.1:{http} default_server; return 404; }}\n"
        f"{example('nginx.conf', replacements)} }}"
    )
    return [shutil.which("nginx") or "/usr/sbin/nginx", "-e", "stderr", "-c", folder / "nginx.conf"]


def caddy(folder, https, http, service):
    options = f"admin off\nauto_https disable_certs\ndefault_bind 127.0.0.1\nhttp_port {http}\nhttps_port {https}\n"
    replacements = {
        "\n{\n": f"\n{{\n{options}",
        "referee.example {": f"localhost {{\ntls {folder}/fullchain.pem {folder}/privkey.pem",
        "127.0.0.1:8080": f"127.0.0.1:{service}",
    }
    (folder / "Caddyfile").write_text(example("Caddyfile", replacements))
    return [shutil.which("caddy") or "caddy", "run", "--adapter", "caddyfile", "--config", folder / "Caddyfile"]


class Proxy:
    def __init__(self, folder):
        self.folder, self.https, self.http = folder, free_port(), free_port()
        self.url = f"https://localhost:{self.https}"
        subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
        files = ["-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"]
        make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1", *subject, *files]
        subprocess.run(make, check=True, capture_output=True)

    def browser(self):
        session = requests.Session()
        session.trust_env, session.verify = False, str(self.folder / "fullchain.pem")
        session.headers["Origin"] = self.url
        return session

    def logs(self):
        return "".join(file.read_text() for file in self.folder.glob("*.log"))

    @contextmanager
    def running(self, configure, service_port):
        command = configure(self.folder, self.https, self.http, service_port)
        with (self.folder / "output.log").open("w") as output:
            process = subprocess.Popen(command, env={"HOME": str(self.folder)}, stdout=output, stderr=output)

        def answers():
            assert process.poll() is None, self.logs()
            try:
                return self.browser().get(self.url).status_code == 404
            except requests.ConnectionError:
                return False

        try:
            eventually(answers, "the proxy", self.logs)
            yield self
        finally:
            process.terminate()
            process.wait()


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """With no `public_url`, so that the service must learn its address from the proxy."""
    with Process(tmp_path_factory.mktemp("service"), "host", "Rust Valley") as process:
        process.start()
        process.link = eventually(lambda: re.search(LINK, process.log), "the MC's link", lambda: process.log)[0]
        yield process


@pytest.fixture(params=[nginx, caddy], ids=["nginx", "caddy"])
def configure(request):
    return request.param


@pytest.fixture
def proxy(tmp_path, configure, service):
    with Proxy(tmp_path).running(configure, service.port) as running:
        yield running


def submit(browser, page, action, **typed):
    """Send one of a page's forms, with its hidden fields."""
    form = BeautifulSoup(page.text, "html.parser").select_one(f"form[action$={action}]")
    hidden = {box["name"]: box["value"] for box in form.select("[type=hidden]")}
    answer = browser.post(urljoin(page.url, form["action"]), hidden | typed)
    assert answer.status_code == 200, answer.text
    return answer


def test_an_invited_player_signs_in_and_rolls(proxy, service, configure):
    mc, player, name = proxy.browser(), proxy.browser(), configure.__name__.title()  # both proxies' tests share a game
    invitation = submit(mc, mc.post(proxy.url + service.link), "invite", name=f"{name}'s player")
    link = re.search(rf"https?://[\w.:]+{LINK}", invitation.text)[0]
    assert link.startswith(f"{proxy.url}/play/")

    page = player.post(link)
    assert [(cookie.secure, cookie.path) for cookie in player.cookies] == [(True, urlsplit(page.url).path[:-1])]
    for command in (f"join as {name}: cool +1, hard +2, hot 0, sharp 0, weird 0", "act under fire"):
        submit(player, player.get(page.url), "send", text=command, to="open")
    rolled = rf"{name} · act under fire.{{0,80}}Dice \d \+ \d"

    def shown():
        return " ".join(BeautifulSoup(player.get(page.url).text, "html.parser").text.split())

    eventually(lambda: re.search(rolled, shown()), "the roll", shown)
    assert player.get(page.url.removesuffix("/")).url == page.url
    assert link[-40:] not in proxy.logs() + service.log


def test_only_the_public_routes_are_passed_on(proxy, service):
    assert service.request("GET", "/healthz")[0] == 200
    assert proxy.browser().get(f"{proxy.url}/healthz").status_code == 404


def test_no_secret_address_is_logged_while_the_service_is_down_or_over_plain_http(tmp_path, configure):
    secret = "5ec2e7" * 6
    with Proxy(tmp_path).running(configure, free_port()) as proxy:
        browser = proxy.browser()
        browser.headers.update(Referer=f"{proxy.url}/table/{secret}", Cookie=f"seat={secret}")
        for path in (f"/play/0123456789abcdef/{secret}", f"/table/{secret}", f"/archives/{secret}/game.html"):
            assert browser.get(proxy.url + path).status_code == 502
            plain = browser.get(f"http://localhost:{proxy.http}{path}", allow_redirects=False)
            assert (plain.status_code, urlsplit(plain.headers["Location"]).scheme) == (308, "https")
        assert proxy.browser().post(f"{proxy.url}/webhook").status_code == 502
    assert "refused" in proxy.logs()  # so the logs were on, and do tell the admin that the service is down
    assert secret not in proxy.logs()
