"""`user`: accounts for the console."""

from typing import Annotated

import typer

from humanness_site.cli.output import err, refuse
from humanness_site.cli.startup import site

app = typer.Typer(help="Add organisers, and let them back in.", no_args_is_help=True, rich_markup_mode=None)
Name = Annotated[str, typer.Argument(metavar="NAME")]
_USUAL_ADDRESS = "http://127.0.0.1:8000"


@app.command()
def add(
    name: Name,
    email: Annotated[str, typer.Option(help="For resetting the password by mail.")] = "",
    study: Annotated[
        list[str] | None, typer.Option(metavar="SLUG", help="Also make them an organiser of this study.")
    ] = None,
) -> None:
    """Add an organiser, and print a one-time sign-in link. With --study, the user may exist already."""
    with site():
        from django.core.exceptions import ValidationError

        from accounts.models import User
        from studies.models import Member, Study

        studies = [Study.named(slug) for slug in study or ()]
        user = User.objects.filter(username__iexact=name).first()
        if user and not studies:
            refuse(
                f"the user {user.username} exists already. For a new link: humanness user link {user.username}"
            )
        if is_new := user is None:
            user = User(username=name, email=email, organises=True)
            user.set_unusable_password()
            try:
                user.full_clean()
            except ValidationError as error:
                refuse(" ".join(error.messages))
            user.save()
        for each in studies:
            each.members.update_or_create(user=user, defaults={"role": Member.Role.ORGANISER})
            print(f"{name} organises {each.slug}.")
    if is_new:
        link(name)


@app.command()
def link(name: Name) -> None:
    """Print a one-time link that signs a user in, to choose a new password."""
    with site():
        from django.conf import settings

        from accounts.credentials import sign_in_path
        from accounts.models import User

        address = settings.SITE_URL or _USUAL_ADDRESS
        print(f"{name} can sign in once, within three days, at {address}{sign_in_path(User.named(name))}")
        if not settings.SITE_URL:
            err.print(
                "HUMANNESS_URL is not set, so this link assumes the default port. If the site has another address, "
                f"set HUMANNESS_URL to it, and run: humanness user link {name}",
            )
