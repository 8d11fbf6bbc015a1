"""The product's settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("HUMANNESS_")]:
    del os.environ[name]
os.environ["HUMANNESS_DATA"] = tempfile.mkdtemp(prefix="site-")
atexit.register(shutil.rmtree, os.environ["HUMANNESS_DATA"], ignore_errors=True)

from humanness_site.backends import services  # noqa: E402
from humanness_site.settings import *  # noqa: E402, F403
from humanness_site.settings import DATA_FOLDER, DATABASES  # noqa: E402

if os.environ.get("TEST_DATABASE") == "postgresql":  # conftest.py starts the server, and fills in its address
    os.environ["HUMANNESS_DATABASE_URL"] = "postgresql://127.0.0.1:1/unknown"
    DATABASES["default"] = services.database(DATA_FOLDER)
    del os.environ["HUMANNESS_DATABASE_URL"]
else:
    # A file, not memory, so that threads contend for it as they do on a site.
    DATABASES["default"]["TEST"] = {"NAME": DATA_FOLDER / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
