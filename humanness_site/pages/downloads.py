from django.http import HttpResponse
from django.utils.http import content_disposition_header

STORED_FILE = "X-Stored-File"  # names what `web.downloads` is to send as the body
_TYPES = {"csv": "text/csv; charset=utf-8", "html": "text/html; charset=utf-8", "zip": "application/zip"}


def download(content: str | bytes, name: str) -> HttpResponse:
    response = HttpResponse(content, _TYPES[name.rpartition(".")[2]])
    response["Content-Disposition"] = str(content_disposition_header(True, name))
    return response


def stored_download(stored: str, name: str) -> HttpResponse:
    response = download(b"", name)
    response[STORED_FILE] = stored
    return response
