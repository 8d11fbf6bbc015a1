"""Files in an S3 bucket. It fails as a disk does, with OSError, so that no caller needs to know of boto."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

from clips.files import StorageError
from humanness_site.backends.services import PATIENCE

READERS = 64  # connections kept open, for the videos that are being sent


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        if error.response.get("Error", {}).get("Code") in ("404", "NoSuchKey"):
            raise FileNotFoundError("the bucket has no such file") from error
        raise StorageError(str(error)) from error
    except (BotoCoreError, Boto3Error) as error:
        raise StorageError(str(error)) from error


class BucketStorage(S3Storage):
    def get_default_settings(self) -> dict[str, Any]:
        return super().get_default_settings() | {
            "max_memory_size": 16 * 2**20,
            "transfer_config": TransferConfig(use_threads=False, num_download_attempts=2),
            "client_config": Config(
                connect_timeout=PATIENCE,
                read_timeout=3 * PATIENCE,
                retries={"mode": "standard", "total_max_attempts": 2},
                max_pool_connections=READERS,
                signature_version="s3v4",
                # Many stores that speak S3 refuse the checksums that boto would add.
                request_checksum_calculation="when_required",
                response_checksum_validation="when_required",
            ),
        }

    @cached_property
    def connection(self) -> Any:
        """One for all threads, since each costs megabytes. They share only its client, which allows that."""
        return super().connection

    def probe(self) -> None:
        with _plain_errors():
            self.connection.meta.client.list_objects_v2(
                Bucket=self.bucket_name, Prefix=self._normalize_name(""), MaxKeys=1
            )

    def stream(self, name: str, span: range) -> Any:
        """Part of a file, to `read` as it arrives and then to `close`."""
        with _plain_errors():
            stored = self.bucket.Object(self._normalize_name(name))
            return stored.get(Range=f"bytes={span[0]}-{span[-1]}")["Body"]

    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        with _plain_errors():
            return super()._open(name, mode).open()  # fetched now, so that reading cannot fail

    def _save(self, name: str, content: "File[bytes]") -> str:
        with _plain_errors():
            return super()._save(name, content)

    def delete(self, name: str) -> None:
        with _plain_errors():
            super().delete(name)

    def exists(self, name: str) -> bool:
        with _plain_errors():
            return super().exists(name)

    def size(self, name: str) -> int:
        with _plain_errors():
            return super().size(name)

    def listdir(self, name: str) -> tuple[list[str], list[str]]:
        with _plain_errors():
            return super().listdir(name)
