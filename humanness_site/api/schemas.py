"""What the API sends."""

from datetime import datetime
from typing import Any, Literal

from ninja import Field, Schema

from accounts.addresses import site_address
from humanness_site.workflows.builds import opened_final


class Problem(Schema):
    code: str
    message: str


class Error(Schema):
    error: Problem


class Linked(Schema):
    url: str

    @staticmethod
    def resolve_url(row: Any, context: dict[str, Any]) -> str:
        return site_address(context["request"]) + str(row.get_absolute_url())


class Study(Linked):
    slug: str
    title: str
    game: str = Field(alias="protocol.game")
    state: Literal["draft", "pilot", "open", "closed"]
    protocol_hash: str
    deadline: datetime | None = Field(alias="protocol.entries.deadline")
    final_round: str | None

    @staticmethod
    def resolve_final_round(study: Any) -> str | None:
        return final.slug if (final := opened_final(study)) else None


class Build(Linked):
    id: str = Field(alias="code")
    study: str = Field(alias="study.slug")
    name: str
    hash: str = Field(alias="build_id")
    state: Literal["checking", "accepted", "rejected"] = Field(alias="build_check.verdict")
    cause: str = Field(alias="build_check.reason")
    retired_at: datetime | None


class Log(Schema):
    log: str
    failures: list[str]


class Leaderboard(Linked):
    number: int
    published_at: datetime = Field(alias="created_at")


class Import(Schema):
    id: str = Field(alias="code")
    state: Literal["queued", "running", "done", "failed"]
    cause: str = Field(alias="error")
    added: int
    warnings: list[str]
