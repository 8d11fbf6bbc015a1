from typing import Any

from django.db import migrations


def list_earlier_videos(apps: Any, schema_editor: Any) -> None:
    """So that their labels can be corrected. The clips of one file and start differ only in their cut."""
    Arrival, Clip, SourceVideo = (
        apps.get_model("clips", name) for name in ("Arrival", "Clip", "SourceVideo")
    )
    clips = (
        Clip.objects.filter(match=None).exclude(video="").exclude(token__in=Arrival.objects.values("token"))
    )
    latest: dict[Any, Any] = {}  # by what is known of a video: its row, and the cuts that it has
    for pk in list(clips.order_by("pk").values_list("pk", flat=True)):
        clip, fields = Clip.objects.get(pk=pk), dict[str, Any]()
        for each in clip.appearances.exclude(entrant=None).select_related("entrant"):
            column = f"player{each.position}"
            fields |= {column: each.entrant.name, f"{column}_kind": each.entrant.kind}
        fields |= {"study_id": clip.study_id, "name": clip.source, "start": clip.start}
        fields |= {"match": clip.source_match, "group": clip.source_group}
        if (key := tuple(fields.items())) not in latest or clip.cut in latest[key][1]:
            latest[key] = SourceVideo.objects.create(state="done", facts=clip.source_facts, **fields), set()
        video, cuts = latest[key]
        cuts.add(clip.cut)
        Clip.objects.filter(pk=pk).update(source_video=video)


class Migration(migrations.Migration):
    dependencies = [("clips", "0010_source_videos")]

    operations = [migrations.RunPython(list_earlier_videos, migrations.RunPython.noop)]
