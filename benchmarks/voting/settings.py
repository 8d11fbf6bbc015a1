"""The product's settings, with one more route: the yardstick of `benchmarks.votes`."""

from humanness.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.votes_yardstick"
