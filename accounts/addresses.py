"""The site's own address, for links that leave it."""

from django.conf import settings
from django.http import HttpRequest


def site_address(request: HttpRequest) -> str:
    """Without a final slash."""
    return str(settings.SITE_URL or request.build_absolute_uri("/")[:-1])
