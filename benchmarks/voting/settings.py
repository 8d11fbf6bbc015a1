"""The product's settings, with the routes of `benchmarks.voting.yardstick`."""

import os

from humanness_site.settings import *  # noqa: F403
from humanness_site.settings import DATABASES

ROOT_URLCONF = "benchmarks.voting.yardstick"
if os.environ.get(
    "PREPARE_ORM"
):  # PostgreSQL then plans the ORM's statements once, as it does the hand-written
    DATABASES["default"]["OPTIONS"] |= {"server_side_binding": True, "prepare_threshold": 0}
