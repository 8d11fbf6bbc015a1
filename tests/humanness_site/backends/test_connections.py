"""Mail, PostgreSQL and Redis, reached as their URLs say. Each server is the test's own, on loopback."""

import shutil
import socket
import socketserver
import ssl
import subprocess
import threading
from contextlib import suppress

import pytest
from celery import Celery
from django.core.mail import send_mail
from kombu.exceptions import OperationalError

from benchmarks.harness.services import Redis, free_port
from benchmarks.harness.site import Site
from humanness_site import environment
from humanness_site.backends import services
from humanness_site.upkeep import checks
from tests.conftest import need


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """One file, with its key. It is self-signed."""
    need(shutil.which("openssl"), "OpenSSL is not installed. Install it: apt-get install openssl")
    path = tmp_path_factory.mktemp("tls") / "server.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    options = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "-"]
    path.write_bytes(subprocess.run([*command.split(), *options], capture_output=True, check=True).stdout)
    return path


class Relay(socketserver.BaseRequestHandler):
    """Enough of SMTP to note each command, and whether it came encrypted."""

    def handle(self):
        with suppress(OSError):
            if self.converse(self.request, "plain", b"220 ready"):
                with self.server.tls.wrap_socket(self.request, server_side=True) as wrapped:
                    self.converse(wrapped, "tls")

    def converse(self, line, how, greeting=b""):
        line.sendall(greeting and greeting + b"\r\n")
        with line.makefile("rb") as lines:
            for command in lines:
                self.server.heard[verb := command.split()[0].decode().upper()] = how
                if verb == "STARTTLS":
                    line.sendall(b"220 go on\r\n")
                    return True
                if verb == "DATA":
                    line.sendall(b"354 go on\r\n")
                    list(iter(lines.readline, b".\r\n"))
                offer = "250-STARTTLS\r\n" if self.server.tls and how == "plain" else ""
                replies = {"EHLO": f"250-here\r\n{offer}250 AUTH PLAIN", "AUTH": "235 ok", "QUIT": "221 bye"}
                reply = "550 not ours" if b"stranger@" in command else replies.get(verb, "250 ok")
                line.sendall(f"{reply}\r\n".encode())
        return False


@pytest.fixture
def relay(certificate, settings, monkeypatch):
    with socketserver.TCPServer(("127.0.0.1", 0), Relay) as server:

        def use(*, offers_tls, who="", sender="site@example.org"):
            server.heard, server.tls = {}, None
            if offers_tls:
                server.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                server.tls.load_cert_chain(certificate)
            monkeypatch.setenv(
                "HUMANNESS_MAIL_URL", f"smtp://{who}127.0.0.1:{server.server_address[1]}/{sender}"
            )
            for name, value in {**environment.mail_settings(), "SENDS_MAIL": True}.items():
                setattr(settings, name, value)
            return server.heard

        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield use
        server.shutdown()


def send():
    return send_mail("Sign in", "A link", None, ["ada@example.org"])


@pytest.mark.parametrize(
    ("offers_tls", "how", "said"), [(True, "tls", "over TLS"), (False, "plain", "without TLS")]
)
def test_mail_without_a_password_takes_tls_if_it_is_offered(relay, offers_tls, how, said):
    heard = relay(offers_tls=offers_tls)
    found = checks.mail()
    assert (found.status, said in found.detail, "DATA" in heard) == ("ok", True, False)
    assert (send(), heard["MAIL"], heard["DATA"]) == (1, how, how)


def test_a_password_goes_only_over_tls_to_a_trusted_server(relay, certificate, monkeypatch):
    for offers_tls, cause in ((False, "STARTTLS"), (True, "certificate")):
        heard = relay(offers_tls=offers_tls, who="me:hunter2@")
        for use in (send, checks.mail):
            with pytest.raises(OSError, match=cause):
                use()
        assert "AUTH" not in heard
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert (send(), heard["AUTH"], checks.mail().status) == (1, "tls", "ok")


def test_doctor_names_a_refused_sender_and_a_distant_server_without_tls(relay, monkeypatch):
    relay(offers_tls=False, sender="stranger@example.org")
    with pytest.raises(OSError, match=r"refuses mail from stranger@example\.org: 550"):
        checks.mail()
    relay(offers_tls=False)
    monkeypatch.setattr(checks, "_LOOPBACK", ())
    assert checks.mail().status == "warning"


def test_a_database_is_found_on_its_second_host(postgres, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = postgres.new_url().replace("@", f"@127.0.0.1:{closed.getsockname()[1]},")
        site = Site(
            tmp_path, environment={"HUMANNESS_DATABASE_URL": f"{url}?target_session_attrs=read-write"}
        )
        site.run("user", "add", "ada")
        site.run("backup", tmp_path / "site.zip")
    assert (tmp_path / "site.zip").stat().st_size


@pytest.mark.django_db
def test_doctor_names_a_database_that_takes_no_writes():
    if checks.connection.vendor != "postgresql":
        pytest.skip("only PostgreSQL has standbys")
    assert checks.database().status == "ok"
    checks.connection.cursor().execute("SET LOCAL transaction_read_only = on")
    assert "target_session_attrs" in checks.database().advice


class RedisWithTls(Redis):
    """On a second port, where it also asks for the client's certificate."""

    def __init__(self, folder, certificate):
        super().__init__(folder)
        self.tls_port, self._certificate = free_port(), certificate

    def _spawn(self, **streams):
        options = {
            "bind": "127.0.0.1",
            "port": self.port,
            "tls-port": self.tls_port,
            "requirepass": self.password,
        }
        options |= {f"tls-{name}-file": self._certificate for name in ("cert", "key", "ca-cert")}
        words = [word for name, value in options.items() for word in (f"--{name}", str(value))]
        return subprocess.Popen(["redis-server", *words, "--save", ""], cwd=self.folder, **streams)


def test_redis_over_tls(certificate, tmp_path, monkeypatch):
    def connect(options):
        url = f"rediss://:{server.password}@127.0.0.1:{server.tls_port}/0?{options}"
        monkeypatch.setenv(
            "HUMANNESS_BROKER_URL", f"{url}&ssl_certfile={certificate}&ssl_keyfile={certificate}"
        )
        with Celery(set_as_current=False) as app:
            app.conf.update(services.broker(tmp_path))
            with app.connection_for_write() as connection:
                connection.ensure_connection(max_retries=0)
                return connection.default_channel.client.ping()

    need(Redis.available(), Redis.HINT)
    with RedisWithTls(tmp_path, certificate) as server:
        for spelling in ("required", "CERT_REQUIRED"):
            assert connect(f"ssl_cert_reqs={spelling}&ssl_ca_certs={certificate}")
            with pytest.raises(OperationalError, match="certificate verify failed"):
                connect(f"ssl_cert_reqs={spelling}")
