"""Every error has one shape: {"error": {"code", "message"}}."""

import logging
from http import HTTPStatus

from django.core.exceptions import SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError

from clips.admission import UploadRefused
from humanness.scoring.errors import InputError

log = logging.getLogger(__name__)
_CODES = {
    400: "bad_input",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    409: "refused",
    413: "too_large",
}
NOT_FOUND = "There is nothing here, or it is not yours to see."


def error_body(status: int, message: str) -> dict[str, dict[str, str]]:
    return {"error": {"code": _CODES.get(status) or HTTPStatus(status).name.lower(), "message": message}}


def error(status: int, message: str) -> HttpResponse:
    return JsonResponse(error_body(status, message), status=status)


def _explain(request: HttpRequest, fault: Exception | type[Exception]) -> HttpResponse:
    match fault:
        case AuthenticationError():
            return error(401, "Send a valid API key, as the header Authorization: Bearer KEY.")
        case ValidationError():
            return error(400, " ".join(f"{each['loc'][-1]}: {each['msg']}." for each in fault.errors))
        case HttpError():
            return error(fault.status_code, str(fault))
        case Http404():
            return error(404, NOT_FOUND)
        case UploadRefused():
            return error(409, str(fault))
        case InputError() | MultiPartParserError() | SuspiciousOperation():
            return error(400, str(fault))
    log.exception("The API failed at %s", request.path)
    return error(500, "Something went wrong on our side.")


def install(api: NinjaAPI) -> None:
    for kind in (Exception, Http404, HttpError, ValidationError, AuthenticationError):
        api.add_exception_handler(kind, _explain)
