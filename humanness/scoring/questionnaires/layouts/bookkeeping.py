"""Which columns of a wide table hold no answers. A name alone seldom decides, since a rating can be called
`progress` too: a column's place and its values count as well."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from humanness.scoring.tables.cells import is_file_name, keyword, number
from humanness.scoring.tables.columns import Column
from humanness.scoring.tables.headers import JSPSYCH, MTURK, QUALTRICS, SURVEYMONKEY


def _words(names: str) -> set[str]:
    return {keyword(name) for name in names.split(",")}


# No question is called by one of these.
_UNMISTAKABLE = _words(
    "Timestamp, StartDate, EndDate, IPAddress, Duration (in seconds), RecordedDate, ResponseId, ResponseSet, "
    "RecipientLastName, RecipientFirstName, RecipientEmail, ExternalReference, ExternalDataReference, "
    "UserLanguage, LocationLatitude, LocationLongitude, LocationAccuracy, DistributionChannel, Email Address, "
    "Username, Q_RecaptchaScore, Q_RelevantIDDuplicate, Q_RelevantIDDuplicateScore, Q_RelevantIDFraudScore, "
    "Q_BallotBoxStuffing, Q_TotalDuration, Q_Language, Unnamed: 0, instrument_version, Collector ID, "
    "Custom Data 1, trial_index, time_elapsed, internal_node_id, plugin_version, question_order, "
    "slider_start, WorkTimeInSeconds, AssignmentStatus"
)
_OWN = {
    QUALTRICS: _words("Status, Progress, Duration, Finished, _recordId"),
    SURVEYMONKEY: _words("First Name, Last Name, date_created, date_modified, custom_1"),
    JSPSYCH: _words(
        "rt, stimulus, trial_type, success, timeout, failed_images, failed_audio, failed_video, view_history, "
        "key_press, width, height, webaudio, browser, browser_version, mobile, os, fullscreen, vsync_rate, "
        "webcam, microphone, source_code_version, recorded_at, user_agent, ip"
    ),
    MTURK: _words(
        "HITId, HITTypeId, Title, Description, Keywords, Reward, CreationTime, MaxAssignments, Expiration, "
        "RequesterAnnotation, AssignmentDurationInSeconds, AutoApprovalDelayInSeconds, NumberOfSimilarHITs, "
        "LifetimeInSeconds, AssignmentId, AcceptTime, SubmitTime, AutoApprovalTime, ApprovalTime, "
        "RejectionTime, RequesterFeedback, LifetimeApprovalRate, Last30DaysApprovalRate, "
        "Last7DaysApprovalRate, Approve, Reject"
    ),
}
_LIMESURVEY = _words("lastpage, startlanguage, seed, token, ipaddr, refurl")
_MICROSOFT = _words("Start time, Completion time, Email, Name, Total points, Quiz feedback")
_TIMING = re.compile(r"[_ .](first[_ .]?click|last[_ .]?click|page[_ .]?submit|click[_ .]?count)$", re.I)
_ORDER = re.compile(r"_A?DO(_|$)|^DO-(Q|BL|BR)-| - Display Order( - |$)")
_DERIVED = re.compile(
    r"QID\d+_(BROWSER|VERSION|OS|RESOLUTION|FLASH|JAVA|USERAGENT|NPS_GROUP|FILE_\w+|TEXT_\w{20,})$|^SC_"
)
_TIMES = _words("rt, rt ms, reaction time, response time, time taken, elapsed")
_DATE = re.compile(
    r"(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}\.?[ -][^\W\d]{3,10}\.?,?[ -]\d{4})([ T,].*)?|\d+:\d\d(:\d\d.*)?"
)
_ID_ENDINGS = _words("id, ids, pid, uid, uuid, guid, code, nr, seed, index, idx, hash, token")
_NUMBERED = _words("no, num, number")
_THINGS = _words(
    "clip, video, stimulus, stim, file, recording, replay, match, session, study, user, subject, participant, "
    "respondent, player, bot, opponent, trial, row, block, list, group, map, run, order, version"
)
_POINTS = re.compile(r"(--|\d+[.,]\d\d) / \d+")
_PADDED, _POWER = re.compile(r"0\d+"), re.compile(r"\d+[eE]\d+")
_EXTENSION = re.compile(r"\S.*\.([A-Za-z][A-Za-z0-9]{1,5})")
_LONGEST = 300


def tool_columns(columns: list[Column], tool: str) -> dict[Column, str]:
    """The columns that a survey tool itself wrote, each with the reason to leave it out."""
    reasons: dict[Column, str] = dict.fromkeys(_timers(columns), "as the timing of a page")
    reasons |= dict.fromkeys(_quiz_marks(columns), "as a quiz's marks")
    reasons |= dict.fromkeys(_form_columns(columns), "as a survey tool's own")
    leading = True
    for column in columns:
        reason = _by_import_id(column) if column.import_id else _by_place(column, tool, leading)
        leading = leading and bool(reason)
        if reason:
            reasons.setdefault(column, reason)
    return {column: reason for column, reason in reasons.items() if column.origin != "user"}


def _by_import_id(column: Column) -> str:
    if _TIMING.search(column.import_id):
        return "as the timing of a page"
    if _ORDER.search(column.import_id) or (
        _ORDER.search(column.header) and _ORDER.search(column.question + " - ")
    ):
        return "as the order of display"
    own = keyword(column.import_id) in _UNMISTAKABLE | _OWN[QUALTRICS] or column.import_id.startswith("Q_")
    return f"as {QUALTRICS}'s own" if own or _DERIVED.search(column.import_id) else ""


def _by_place(column: Column, tool: str, leading: bool) -> str:
    """`leading` says that nothing but the tool's own columns lies to the left."""
    word = keyword(column.header)
    if column.origin == "shown":
        return "as what the worker was shown"
    if column.origin == "answer":
        return ""
    if _TIMING.search(column.header):
        return "as the timing of a page"
    if _ORDER.search(column.question) or (
        _ORDER.search(column.header) and (tool == QUALTRICS or re.match(r"(FL_|Q)\d", column.header))
    ):
        return "as the order of display"
    own = word in _OWN.get(tool, ()) and (leading or tool in (JSPSYCH, MTURK) or not _on_a_scale(column))
    if tool == SURVEYMONKEY and leading and column.place < 9:  # Their names follow the account's language.
        own = column.place < 2 or not _on_a_scale(column, 100)
    return f"as {tool}'s own" if own or (tool and word in _UNMISTAKABLE) else ""


def _timers(columns: list[Column]) -> Iterator[Column]:
    """In any language, a timer is four columns of one question: three times that rise, and a count."""
    for start in range(len(columns) - 3):
        four = columns[start : start + 4]
        stems = {column.header.rpartition("_")[0] for column in four}
        if len(stems) > 1 or "" in stems or any(column.import_id for column in four):
            continue
        cells = np.stack([_numbers(column) for column in four], axis=1)
        cells = cells[~np.isnan(cells).any(axis=1)]
        if (np.diff(cells[:, :3]) >= 0).all() and (cells[:, 2] % 1).any() and not (cells[:, 3] % 1).any():
            yield from four


def _quiz_marks(columns: list[Column]) -> Iterator[Column]:
    """A Google Forms quiz follows each question with its points and its feedback, headed as a grid's rows are."""
    for points, feedback in pairwise(columns):
        stem = points.header.rpartition(" [")[0]
        marked = points.filled() and all(map(_POINTS.fullmatch, points.filled()))
        if stem and marked and feedback.header.startswith(f"{stem} ["):
            yield from (points, feedback)


def _form_columns(columns: list[Column]) -> Iterator[Column]:
    """LimeSurvey and Microsoft Forms have no second header, so their columns are known by their company."""
    words = [keyword(column.header) for column in columns]
    headers = {column.header for column in columns}
    lime = {"lastpage", "startlanguage"} <= set(words)
    microsoft = {"starttime", "completiontime"} <= set(words)
    timings = False  # LimeSurvey puts them last, with the total first.
    for column, word in zip(columns, words, strict=True):
        timings = timings or (lime and word in ("interviewtime", "totaltime"))
        mark, _, question = column.header.partition(" - ")
        marks = mark in ("Points", "Feedback") and question in headers
        if timings or (lime and word in _LIMESURVEY) or (microsoft and (marks or word in _MICROSOFT)):
            yield column


def _numbers(column: Column) -> np.ndarray:
    return np.array([number(value) for value in column.values], float)[column.codes]


def _on_a_scale(column: Column, top: int = 10) -> bool:
    """Whether it holds the small numbers that people rate with, and not just 0 and 1."""
    values = _numbers(column)
    values = values[~np.isnan(values) & (values > -66)]
    return len(values) > 0 and abs(values).max() <= top and not set(values) <= {0, 1}


def no_answers(column: Column) -> str:
    """Why a column that no instrument describes is not an item, or nothing if it is one."""
    word, filled = keyword(column.name), column.filled()
    if word in _UNMISTAKABLE and column.origin != "answer" and "QID" not in column.import_id:
        return "as a survey tool's own"
    if not filled or max(map(len, filled)) > _LONGEST:
        return ""
    if all(map(_DATE.fullmatch, filled)):
        return "as dates or times"
    endings = {found[1] if (found := _EXTENSION.fullmatch(value)) else "" for value in filled}
    if all(map(is_file_name, filled)) or (len(filled) > 2 and len(endings) == 1 and "" not in endings):
        return "as file names"
    if _holds_ids(column, filled):
        return "as ids"
    if "QID" in column.import_id:
        return ""
    if word in _TIMES and not _on_a_scale(column):
        return "as response times"
    complete = word == "progress" and 2 * column.holds("100").sum() >= len(column.codes)
    labels = word == "status" and not _on_a_scale(column) and column.origin != "answer"
    return "as a survey tool's own" if complete or labels else ""


def _holds_ids(column: Column, filled: list[str]) -> bool:
    parts = [keyword(part) for part in re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", column.name) if part] or [""]
    values = _numbers(column)
    values = values[~np.isnan(values)]
    if (values < 0).any() or (values % 1).any():
        return False
    unspaced = not any(" " in value for value in filled)
    counter = len(values) > 11 and _counts(values)
    scale = _on_a_scale(column) and not counter
    word = "".join(parts)
    if (
        (parts[-1] in ("id", "pid") and (len(parts) <= 3 or (unspaced and not scale)))
        or (word.endswith("id") and word[:-2] in _THINGS)
        or (word == "index" and (np.diff(values) > 0).all())
        or (len(parts) == 2 and parts[0] in _THINGS and parts[1] in _NUMBERED | _ID_ENDINGS)
    ):
        return True
    if not (len(values) and unspaced):
        return False
    named = word in _THINGS or (len(parts) <= 3 and parts[-1] in _ID_ENDINGS - {"index"})
    padded = any(_PADDED.fullmatch(value) and (len(value) > 2 or not scale) for value in filled)
    long = all(value.isdigit() for value in filled) and len({*map(len, filled)}) == 1 and len(filled[0]) > 5
    return bool((named and not scale) or counter or padded or long or any(map(_POWER.fullmatch, filled)))


def _counts(values: np.ndarray) -> bool:
    """Whether each whole number of a range occurs once."""
    return len(set(values)) == len(values) == np.ptp(values) + 1


def may_be_ids(column: Column) -> bool:
    """Whether a column that is read as a rating could as well number things."""
    values = _numbers(column)
    values = values[~np.isnan(values)]
    if 2 * len(values) < np.count_nonzero(column.among(column.filled())) or not len(values):
        return False
    if (values % 1).any() or (values < 0).any():
        return False
    running = len(values) > 4 and _counts(values) and (np.diff(values) > 0).all()
    return bool(keyword(column.name) in _THINGS | _ID_ENDINGS or np.median(values) > 100 or running)
