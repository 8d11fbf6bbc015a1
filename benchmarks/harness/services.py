"""Real PostgreSQL, Redis and S3 servers on loopback, for tests and benchmarks."""

import itertools
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import urllib.request
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import boto3
import psutil
import psycopg
import redis
from botocore.config import Config

from benchmarks.harness.site import wait_for


def free_port() -> int:
    """One below those that the system hands out, so that none takes it while its server is restarted."""
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", 10000 + secrets.randbelow(20000))) as held:
            return int(held.getsockname()[1])


class Server:
    """Runs within `with`. It keeps its port and its data when it is stopped, or killed, and started again."""

    HINT: str  # how to install it
    _STOP = signal.SIGTERM

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute() / type(self).__name__.lower()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.password = secrets.token_hex(8)
        self.process: subprocess.Popen[bytes] | None = None
        self._log = self.folder.with_suffix(".log")
        self._numbers = itertools.count()

    def _spawn(self, **streams: Any) -> subprocess.Popen[bytes]:
        raise NotImplementedError

    def _ask(self) -> None:
        """Raises unless the server is ready."""
        raise NotImplementedError

    def _is_ready(self) -> bool:
        if self.process and self.process.poll() is not None:
            raise RuntimeError(f"{type(self).__name__} ended: {self._log.read_text()}")
        with suppress(OSError, psycopg.OperationalError, redis.RedisError):
            self._ask()
            return True
        return False

    def start(self) -> None:
        if self.process:
            return
        with self._log.open("ab") as log:
            self.process = self._spawn(stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            wait_for(self._is_ready, type(self).__name__)
        except BaseException:
            self.kill()
            raise

    def stop(self) -> None:
        if self.process:
            self.process.send_signal(self._STOP)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(30)
            self.kill()

    def kill(self) -> None:
        """SIGKILL, for the server and all that it has started."""
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGSTOP)
            children = psutil.Process(self.process.pid).children(recursive=True)
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
            self.process.kill()
            self.process.wait()
            wait_for(lambda: not any(map(is_alive, children)), "the server's processes to end")
        self.process = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return False


class Postgres(Server):
    """With PostgreSQL's own defaults, so commits reach the disk. `settings` are such as "fsync=off".

    `through` is a command that runs its programs, as a user other than root.
    """

    HINT = "PostgreSQL is not installed. Install it: apt-get install postgresql, or brew install postgresql"
    _STOP = signal.SIGINT  # does not wait for clients

    def __init__(self, folder: Path, *settings: str, through: tuple[str, ...] = ()) -> None:
        super().__init__(folder)
        self._settings, self._through = settings, through
        self._user: dict[str, Any] = {}
        if os.getuid() == 0 and not through:  # it refuses to run as root
            nobody = pwd.getpwnam("nobody")
            self._user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)

    @staticmethod
    def _programs() -> Path | None:
        on_path = shutil.which("initdb")
        found = Path(on_path).resolve() if on_path else None
        found = found or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        return found.parent if found else None

    @staticmethod
    def available() -> bool:
        return Postgres._programs() is not None

    def _spawn(self, **streams: Any) -> subprocess.Popen[bytes]:
        programs = self._programs()
        assert programs, self.HINT
        # Another user cannot pass through root's temporary folders, but can be handed one that is open.
        handle = os.open(self.folder, os.O_RDONLY)
        home = f"/proc/self/fd/{handle}" if self._user else str(self.folder)
        how: dict[str, Any] = {"cwd": "/", "pass_fds": [handle], **self._user, **streams}
        settings = ("listen_addresses=127.0.0.1", "unix_socket_directories=", *self._settings)
        try:
            if not (self.folder / "password").exists():
                (self.folder / "password").write_text(self.password)
                (self.folder / "password").chmod(0o644)
                options = ["-U", "humanness", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync"]
                subprocess.run(
                    [
                        *self._through,
                        programs / "initdb",
                        *options,
                        f"--pwfile={home}/password",
                        f"{home}/data",
                    ],
                    check=True,
                    **how,
                )
            command = [*self._through, str(programs / "postgres"), "-D", f"{home}/data", "-p", str(self.port)]
            return subprocess.Popen([*command, *(f"--{setting}" for setting in settings)], **how)
        finally:
            os.close(handle)

    def _url(self, name: str) -> str:
        return f"postgresql://humanness:{self.password}@127.0.0.1:{self.port}/{name}"

    def _ask(self) -> None:
        psycopg.connect(self._url("postgres"), connect_timeout=10).close()

    def new_url(self) -> str:
        name = f"site{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)


class Redis(Server):
    """It saves nothing, so a restart loses every message."""

    HINT = "Redis is not installed. Install it: apt-get install redis-server, or brew install redis"

    @staticmethod
    def available() -> bool:
        return shutil.which("redis-server") is not None

    def _spawn(self, **streams: Any) -> subprocess.Popen[bytes]:
        options = {"bind": "127.0.0.1", "port": self.port, "requirepass": self.password, "databases": 256}
        words = [word for name, value in options.items() for word in (f"--{name}", str(value))]
        return subprocess.Popen(["redis-server", *words, "--save", ""], cwd=self.folder, **streams)

    def _url(self, number: int) -> str:
        return f"redis://:{self.password}@127.0.0.1:{self.port}/{number}"

    def _ask(self) -> None:
        with redis.Redis.from_url(self._url(0)) as client:
            client.ping()

    def new_url(self) -> str:
        return self._url(next(self._numbers))


class S3(Server):
    """MinIO."""

    HINT = (
        "MinIO is not installed. Install it: micromamba create -p ./.venv-minio -c conda-forge minio-server"
    )
    _KEY = "humanness"

    @staticmethod
    def _program() -> str | None:
        return shutil.which("minio") or shutil.which(f"{Path(__file__).parents[2]}/.venv-minio/bin/minio")

    @staticmethod
    def available() -> bool:
        return S3._program() is not None

    @property
    def endpoint(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def _spawn(self, **streams: Any) -> subprocess.Popen[bytes]:
        program = self._program()
        assert program, self.HINT
        environment = {
            "HOME": str(self.folder),
            "MINIO_ROOT_USER": self._KEY,
            "MINIO_ROOT_PASSWORD": self.password,
            "MINIO_BROWSER": "off",
            "MINIO_UPDATE": "off",
            "MINIO_CALLHOME_ENABLE": "off",
            "MINIO_CI_CD": "on",  # takes little memory, and accepts the system's own disk
        }
        command = [program, "server", "--quiet", "--address", f"127.0.0.1:{self.port}", "data"]
        return subprocess.Popen(command, cwd=self.folder, env=environment, **streams)

    def _ask(self) -> None:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        opener.open(f"{self.endpoint}/minio/health/cluster", timeout=10).close()

    def client(self) -> Any:
        return boto3.client(
            "s3",
            endpoint_url=self.endpoint,
            region_name="us-east-1",
            aws_access_key_id=self._KEY,
            aws_secret_access_key=self.password,
            config=Config(proxies={}),
        )

    def new_url(self) -> str:
        bucket = f"site{next(self._numbers)}"
        self.client().create_bucket(Bucket=bucket)
        return f"s3://{self._KEY}:{self.password}@{bucket}/files?endpoint={self.endpoint}&region=us-east-1"


def production(postgres: Postgres, broker: Redis, s3: S3) -> dict[str, str]:
    """The environment of a new site on all three."""
    return {
        "HUMANNESS_DATABASE_URL": postgres.new_url(),
        "HUMANNESS_BROKER_URL": broker.new_url(),
        "HUMANNESS_STORAGE_URL": s3.new_url(),
        "HUMANNESS_SECRET_KEY": secrets.token_urlsafe(48),
    }
