from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """An organiser or a researcher. Participants have no account."""
