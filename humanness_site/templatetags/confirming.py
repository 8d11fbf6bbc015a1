"""The one way to offer a step that cannot be undone."""

from django import template
from django.template.loader import render_to_string

register = template.Library()


@register.simple_block_tag
def confirm(content: str, value: object, label: str, style: str = "", name: str = "do") -> str:
    """In place of a form's button: `{% confirm "close" "Close the study" %}What follows.{% endconfirm %}`."""
    context = {"effect": content, "value": value, "label": label, "style": style, "name": name}
    return render_to_string("confirm.html", context)
