"""What a site holds, in a form that can be compared."""

from django.apps import apps
from django.conf import settings

from humanness_site.upkeep.archive import reading
from humanness_site.upkeep.backup import LEFT_OUT
from humanness_site.upkeep.restore import restore


def rows():
    models = [
        each for each in apps.get_models(include_auto_created=True) if each._meta.label_lower not in LEFT_OUT
    ]
    return {model._meta.label_lower: list(model._base_manager.order_by("pk").values()) for model in models}


def files():
    found = (path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file())
    return {path.relative_to(settings.MEDIA_ROOT).as_posix(): path.read_bytes() for path in found}


def restored(path, replace=True):
    with reading(path) as archive:
        return restore(archive, replace=replace)
