import io
import socket
import zipfile
from contextlib import ExitStack
from urllib.parse import urlsplit

from benchmarks.growth.busy_site import Organiser
from benchmarks.voting.seed import SLUG


def test_a_worker_with_the_queues_of_0_1_0_exports_and_slow_readers_hold_no_page_thread(site):
    site.open_study(SLUG, 'game = "external"')
    worker = type(site)(site.folder / "worker", environment={"HUMANNESS_DATA": str(site.data)})
    with ExitStack() as stack:
        stack.callback(worker.stop)
        worker.launch("worker", 0, "--queues", "clips,matches")
        site.start("serve", 0, "--no-worker")
        organiser = Organiser(site)
        organiser.follow(f"/console/s/{SLUG}/data/", {"do": "export"})
        [(code, name)] = site.rows("SELECT code, file FROM clips_consolejob")
        address = f"/console/jobs/{code}/file"
        assert f"{SLUG}/votes.csv" in zipfile.ZipFile(io.BytesIO(organiser.ask(address))).namelist()

        with (site.data / "files" / name).open("wb") as file:
            file.truncate(10**9)  # more than any buffer holds
        cookies = "; ".join(f"{each.name}={each.value}" for each in organiser.jar)
        for _ in range(8):
            reader = stack.enter_context(socket.create_connection(("127.0.0.1", urlsplit(site.url).port), 60))
            reader.sendall(f"GET {address} HTTP/1.1\r\nHost: localhost\r\nCookie: {cookies}\r\n\r\n".encode())
            head = reader.recv(2000)
            assert head.startswith(b"HTTP/1.1 200") and b"x-stored-file" not in head.lower()
        assert b"The export" in organiser.ask(f"/console/jobs/{code}/")

        site.run("backup", "all.zip")
        assert not any("results/" in name for name in zipfile.ZipFile(site.folder / "all.zip").namelist())
        site.run("restore", "all.zip", "--replace")
        assert not (site.data / "files" / name).exists()
