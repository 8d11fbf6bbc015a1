"""The product's settings, with one more route: the yardstick of `benchmarks.voting.votes`."""

from humanness_site.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.voting.yardstick"
