"""Drawing the crop and the masks on a frame. Until they are saved they are kept in the page's address."""

from collections.abc import Sequence
from dataclasses import replace

from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render

from accounts.codes import digest
from clips.models import Job, SourceVideo
from clips.originals import prepare_again
from humanness.scoring.errors import InputError
from humanness_site.console.access import organisers
from humanness_site.console.videos import is_waiting_in_vain
from humanness_site.workflows.lifecycle import change_settings
from renderer.footage.shape import Region, Shape
from renderer.footage.stills import as_in_a_clip
from studies.models import Study

MAX_MASKS = 50
EDGES = ("Left", "Top", "Right", "Bottom")
_WHOLE = (0, 0, 1, 1)


def _region(name: str, percentages: Sequence[str]) -> Region:
    try:
        left, top, right, bottom = (round(float(each) / 100, 8) for each in percentages)
    except ValueError:
        raise InputError(f"{name} needs a number for each of its four edges.") from None
    if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
        raise InputError(
            f"{name} needs edges from 0 to 100, with left less than right and top less than bottom."
        )
    return left, top, right, bottom


def _typed(fields: QueryDict) -> tuple[list[str], list[list[str]]]:
    edges = fields.getlist("mask")
    masks = [edges[first : first + 4] for first in range(0, len(edges), 4)]
    return fields.getlist("crop"), [mask for mask in masks if any(mask)]


def _drawn(study: Study, fields: QueryDict) -> Shape:
    crop, masks = _typed(fields)
    if len(masks) > MAX_MASKS:
        raise InputError(f"There are {len(masks)} masks, and the limit is {MAX_MASKS}.")
    kept = _region("The crop", crop)
    hidden = tuple(_region(f"Mask {number}", mask) for number, mask in enumerate(masks, 1))
    return replace(study.protocol.clips.shape, crop=None if kept == _WHOLE else kept, masks=hidden)


def _percentages(region: Region) -> list[str]:
    return [f"{100 * edge:.6f}".rstrip("0").rstrip(".") for edge in region]


def _version(shape: Shape) -> str:
    return digest(str([_percentages(region) for region in (shape.kept, *shape.masks)]))[:12]


def _save(request: HttpRequest, study: Study) -> HttpResponse:
    saved = _version(study.protocol.clips.shape)
    try:
        if _version(shape := _drawn(study, request.POST)) == saved:
            messages.success(request, "Nothing has changed.")
            return redirect("videos", study.slug)
        if request.POST.get("seen") != saved:
            raise InputError(
                "Since this page was loaded, another crop or other masks were saved. Save again to replace them."
            )
        change_settings(study, {"clips.crop": shape.crop, "clips.masks": shape.masks or None})
    except InputError as error:
        messages.error(request, str(error))
        kept = QueryDict(mutable=True)
        for name in ("video", "crop", "mask"):
            kept.setlist(name, request.POST.getlist(name))
        return redirect(f"{request.path}?{kept.urlencode()}&seen={saved}")
    messages.success(
        request, "The crop and the masks are saved. Every labelled video is converted with them."
    )
    return redirect("videos", study.slug)


def _usable(study: Study) -> QuerySet[SourceVideo]:
    videos = study.videos.exclude(original="").exclude(state=Job.State.FAILED, frame="")
    return videos.defer("thumbnail", "facts").order_by("pk")


def _with_frame(study: Study, code: str) -> SourceVideo | None:
    """The one asked for, or else one that has a frame. A worker takes a frame that is lacking."""
    usable = _usable(study)
    video = usable.filter(code=code).first() or usable.exclude(frame="").first() or usable.first()
    if video and not video.frame and video.state == Job.State.DONE:
        with transaction.atomic():
            prepare_again(Study.hold(study.pk).videos.filter(pk=video.pk, frame="", state=Job.State.DONE))
    return video


@organisers
def framing(request: HttpRequest, study: Study) -> HttpResponse:
    if not study.protocol.is_external:
        raise Http404
    if study.is_locked:
        messages.error(request, "The study has opened, so its crop and masks cannot change.")
        return redirect("videos", study.slug)
    if request.method == "POST":
        return _save(request, study)
    shape = study.protocol.clips.shape
    crop, masks = _percentages(shape.kept), [_percentages(mask) for mask in shape.masks]
    query, saved = QueryDict(mutable=True), (crop, masks)
    if len(request.GET.getlist("crop")) == len(EDGES):
        crop, masks = _typed(request.GET)
    query.setlist("crop", crop)
    query.setlist("mask", [edge for mask in masks for edge in mask])
    code = request.GET.get("video", "")
    context = {
        "study": study,
        "tab": "videos",
        "video": (video := _with_frame(study, code if code.isalnum() else "")),
        "no_worker": video and not video.frame and is_waiting_in_vain(study),
        "videos": _usable(study),
        "crop": list(zip(EDGES, crop, strict=True)),
        "masks": [list(zip(EDGES, mask, strict=False)) for mask in masks],
        "is_unsaved": (crop, masks) != saved,
        "blank": [(edge, "") for edge in EDGES],
        "query": query.urlencode(),
        "seen": request.GET.get("seen") or _version(shape),
        "max_masks": MAX_MASKS,
    }
    return render(request, "console/framing.html", context)


@organisers
def frame(request: HttpRequest, study: Study, code: str) -> HttpResponse:
    """Whole or, given a crop, as conversion would leave it."""
    try:
        with get_object_or_404(study.videos.exclude(frame=""), code=code).frame.open("rb") as file:
            jpeg = file.read()
        if "crop" in request.GET:
            jpeg = as_in_a_clip(jpeg, _drawn(study, request.GET))
    except FileNotFoundError:
        raise Http404 from None
    except InputError as error:
        return HttpResponse(str(error), content_type="text/plain; charset=utf-8", status=400)
    return HttpResponse(jpeg, content_type="image/jpeg")
