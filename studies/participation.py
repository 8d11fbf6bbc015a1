"""The sections of a study file on participants: who they are, how they are checked, and what they are told."""

import re
from typing import Annotated, Literal, Self

from pydantic import StringConstraints, model_validator

from humanness.arena.keywords import Keyword
from studies.keys import PLAYED, Code, Line, Section, Text, key


class Codes(Section):
    finished: Code = key("", "Finished", "For those who did the whole task.")
    no_consent: Code = key("", "No consent", "For those who declined.")
    failed_checks: Code = key("", "Failed checks", "For those who failed the attention checks.")
    unsuitable_device: Code = key("", "Unsuitable device", "For those whose device cannot do the task.")


class Recruitment(Section):
    access: Annotated[Literal["anyone", "links", "ids"], Keyword] = key(
        "anyone",
        "Who can join",
        "You make links, or list ids, on the Access tab.",
        choices={
            "anyone": "Anyone with the address",
            "links": "Holders of single-use links",
            "ids": "A panel's members whose ids I list",
        },
    )
    panel: Annotated[Literal["none", "prolific", "other"], Keyword] = key(
        "none",
        "Paid panel",
        "A service that finds participants, and pays them.",
        choices={"none": "None", "prolific": "Prolific", "other": "Another panel"},
    )
    id_parameter: Code = key(
        "",
        "Name of the id in the link",
        "The parameter in which the panel sends a participant's id.",
        when="recruitment.panel=other",
    )
    return_url: Annotated[str, StringConstraints(max_length=2000)] = key(
        "",
        "Link back to the panel",
        "{code} and {id} in it are filled in. Prolific's is known.",
        when="recruitment.panel!=none",
    )
    codes: Codes = key(
        Codes(),
        "Completion codes",
        "Copy them from your study on the panel's site. Prolific needs all four.",
        when="recruitment.panel!=none",
    )
    task: Annotated[Literal["judge", "play", "both"], Keyword] = key(
        "judge",
        "What a participant must do",
        "It earns them the completion code.",
        rare=True,
        when=PLAYED,
        choices={"judge": "Judge clips", "play": "Play", "both": "Play and judge"},
    )
    new_per_address: int = key(
        200,
        "New participants from one network address",
        "The most in an hour.",
        ge=1,
        le=1_000_000,
        rare=True,
    )

    @model_validator(mode="after")
    def _fits_the_panel(self) -> Self:
        codes = [code for code in self.codes.model_dump().values() if code]
        if self.panel == "prolific":
            self.id_parameter = "PROLIFIC_PID"
            self.return_url = self.return_url or "https://app.prolific.com/submissions/complete?cc={code}"
            if missing := [name for name, code in self.codes.model_dump().items() if not code]:
                raise ValueError(
                    f"Prolific needs a completion code for {', '.join(missing)}, in [recruitment.codes]"
                )
        elif self.panel == "other" and not self.id_parameter:
            raise ValueError('panel = "other" needs id_parameter, the name of the id in the link')
        elif self.panel == "none" and (codes or self.id_parameter or self.return_url):
            raise ValueError('codes, id_parameter and return_url need panel = "prolific" or "other"')
        if self.access == "ids" and self.panel == "none":
            raise ValueError('access = "ids" needs panel = "prolific" or "other"')
        if self.access == "links" and self.panel != "none":
            raise ValueError('access = "links" is for a study without a panel. With one, use access = "ids"')
        if len(set(codes)) < len(codes):
            raise ValueError("each completion code must differ from the others")
        if self.return_url and not re.fullmatch(r"https?://[^\s/]\S*", self.return_url):
            raise ValueError("return_url must be an address that begins with https://")
        return self


class Quality(Section):
    playback_check: bool | None = key(
        None,
        "Check that videos play",
        "Participants first type a number that a video shows.",
        blank="Only with a panel",
    )
    checks: int = key(
        0,
        "Attention checks for each judge",
        "Such a check is a question that says which answer to give.",
        ge=0,
        le=20,
    )
    checks_to_fail: int = key(
        2,
        "Failed checks that end the task",
        "Prolific asks for two in a study of five minutes or more.",
        ge=1,
        le=20,
        rare=True,
    )
    controls: int = key(
        0,
        "Clips of a control for each judge",
        "The least number that show a plainly robotic bot.",
        ge=0,
        le=500,
    )
    min_verdicts: int = key(
        0,
        "Fewest verdicts",
        "A judge who gave fewer is excluded. No such rule affects pay.",
        ge=0,
        le=500,
        rare=True,
    )
    max_hidden_tabs: int | None = key(
        None,
        "Most times away from the tab",
        "A judge who left it more often during clips is excluded.",
        ge=0,
        rare=True,
        blank="No limit",
    )
    max_stalls: int | None = key(
        None,
        "Most stalls",
        "A judge whose playback stalled more often is excluded.",
        ge=0,
        rare=True,
        blank="No limit",
    )
    max_controls_called_human: int | None = key(
        None,
        "Most controls called human",
        "A judge who did so more often is excluded.",
        ge=0,
        rare=True,
        blank="No limit",
    )


class Ethics(Section):
    min_age: int = key(18, "Lowest age", "Participants confirm it. With 0, they are not asked.", ge=0, le=120)
    warning: Text | None = key(
        None,
        "Content warning",
        "Whatever could upset someone. It is shown before consent.",
        blank="The game's own, if it has one",
    )
    contact: Line = key(
        "",
        "How to reach you",
        "It is shown on the consent page and in the debrief. Name your ethics board too.",
    )
    retention_days: int = key(
        90,
        "Days to keep a panel's ids",
        "They, and the hash of a participant's network, are erased this long after consent.",
        ge=1,
        le=3650,
        rare=True,
    )


class Texts(Section):
    """Plain text that takes the place of ours. A blank line starts a paragraph."""

    welcome: Text = key("", "Welcome", "On the study's front page.", blank="The built-in text")
    consent: Text = key(
        "", "Consent", "The page adds the terms of withdrawal and retention.", blank="The built-in text"
    )
    instructions: Text = key(
        "", "Instructions", "What judges read before their first clip.", blank="The built-in text"
    )
    debrief: Text = key("", "Debrief", "What participants read at the end.", blank="The built-in text")
