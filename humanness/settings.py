"""The settings module that users' scripts name. The settings themselves are the site's."""

from humanness_site.settings import *  # noqa: F403
