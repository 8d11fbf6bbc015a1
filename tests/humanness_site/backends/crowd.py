"""Scripted judges, who send every call again until it is answered, as the judging page does."""

import http.client
import io
import json
import random
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial

import av

from benchmarks.harness.site import Visitor, wait_for

VERDICTS = ("player1", "player2", "both", "neither")


def study(bots=2, match_seconds=3, clip_seconds=1):
    """One match for each pair of bots, and never more."""
    names = json.dumps(["control", "casual", "scripted"][:bots])
    return f"""game = "duel-v1"
        bots = {names}
        matches = {{seconds = {match_seconds}, per_pair = 1, max_per_pair = 1}}
        clips.seconds = {clip_seconds}
        clips.encoding = "quick"
        standings = {{public = true, batch = 1}}"""


def jobs(site, slug, table):
    sql = f"SELECT j.state, attempts FROM clips_{table} j JOIN studies_study s ON s.id = study_id WHERE slug = ?"
    return sorted(site.rows(sql, slug))


def wait_for_clips(site, slug, count):
    wait_for(lambda: [state for state, _ in jobs(site, slug, "clip")] == ["done"] * count, "the clips", 240)


def seconds_of(url):
    """The length of a video, by decoding all of it."""
    with urllib.request.urlopen(url, timeout=60) as answer, av.open(io.BytesIO(answer.read())) as video:
        return sum(1 for _ in video.decode(video=0)) / video.streams.video[0].average_rate


class Crowd:
    """`webs` take each judge's calls in turn, as behind a load balancer."""

    def __init__(self, webs, slug, judges):
        self.webs, self.slug = webs, slug
        self.judges = [Visitor(webs[n % len(webs)], slug) for n in range(judges)]
        self.acknowledged = {}
        self.unanswered = 0

    def _call(self, judge, path, **fields):
        return json.loads(self._insist(judge, path, lambda: judge.post(f"judge/{path}", **fields)))

    def _insist(self, judge, what, ask):
        give_up = time.monotonic() + 180
        while time.monotonic() < give_up:
            judge.base = f"{random.choice(self.webs).url}/s/{self.slug}/"
            try:
                return ask()
            except urllib.error.HTTPError as error:
                if error.code < 500:
                    raise
            except (OSError, http.client.HTTPException):
                pass
            self.unanswered += 1
            time.sleep(0.5)
        raise TimeoutError(f"{what} was never answered")

    def _judge(self, number):
        judge, dice = self.judges[number], random.Random(number)
        state = self._call(judge, "deal")
        while "go" not in state:
            if not state["ballots"]:  # more clips are on their way
                return
            code, verdict = state["ballots"][0]["code"], dice.choice(VERDICTS)
            proof = self._insist(judge, "a video", partial(judge.proof, state["ballots"][0]))
            time.sleep(self._call(judge, f"{code}/start")["wait"])
            state = self._call(judge, f"{code}/vote", verdict=verdict, proof=proof)
            self.acknowledged[code] = verdict
            if dice.random() < 0.3:  # as if the answer had been lost
                self._call(judge, f"{code}/vote", verdict=verdict, proof=proof)

    def vote(self, fault=None):
        """Until each has judged every clip.

        `fault` is a context, entered while the first votes are coming in and left once a judge has met it. Four
        judges arrive only during it, so that some must.
        """
        numbers = range(len(self.judges))
        with ThreadPoolExecutor(len(numbers)) as threads:
            voting = [threads.submit(self._judge, number) for number in numbers[4:]]
            wait_for(lambda: self.acknowledged, "the first vote")
            with fault or nullcontext():
                voting += [threads.submit(self._judge, number) for number in numbers[:4]]
                wait_for(lambda: self.unanswered or not fault, "a judge to meet the fault")
            for each in voting:
                each.result()

    def check_stored(self, site, clips):
        """Every acknowledged vote is there once, and counted once."""
        of_study = "JOIN studies_study s ON s.id = c.study_id WHERE slug = ?"
        stored = site.rows(
            f"SELECT b.code, verdict FROM judging_ballot b JOIN clips_clip c ON c.id = clip_id {of_study}",
            self.slug,
        )
        assert len(self.acknowledged) == clips * len(self.judges)
        assert sorted(stored) == sorted(self.acknowledged.items())
        counts = site.rows(f"SELECT votes, load FROM clips_clip c {of_study}", self.slug)
        assert counts == [(len(self.judges), len(self.judges))] * clips
