"""The product's settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("HUMANNESS_")]:
    del os.environ[name]
os.environ["HUMANNESS_DATA"] = tempfile.mkdtemp(prefix="site-")
atexit.register(shutil.rmtree, os.environ["HUMANNESS_DATA"], ignore_errors=True)

from humanness.settings import *  # noqa: E402, F403
from humanness.settings import DATA_FOLDER, DATABASES  # noqa: E402

# A file, not memory, so that threads contend for it as they do on a site.
DATABASES["default"]["TEST"] = {"NAME": DATA_FOLDER / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
