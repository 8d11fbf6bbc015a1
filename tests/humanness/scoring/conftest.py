from pathlib import Path

import pytest


@pytest.fixture
def data():
    return Path(__file__).with_name("data")


@pytest.fixture
def write(tmp_path):
    """Save text or bytes as a file, and give its path."""

    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
