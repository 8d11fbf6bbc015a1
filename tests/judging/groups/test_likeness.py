from datetime import UTC, datetime, timedelta

from judging.groups.likeness import Group, bursts, covers, merged, networks

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)


def arriving(*seconds):
    return {n: NOON + timedelta(seconds=each) for n, each in enumerate(seconds)}


def group(members, kind="network", **more):
    return Group(frozenset(members), [{"kind": kind, "count": len(members), **more}])


def test_a_network_needs_ten_and_those_without_one_share_none():
    digests = ["a"] * 10 + ["b"] * 9 + [None] * 20
    assert networks(dict(enumerate(digests))) == [group(range(10))]


def test_a_burst_is_ten_within_a_minute_and_lasts_while_that_holds():
    assert bursts(arriving(*range(0, 700, 7))) == bursts(arriving(*range(9))) == []
    found = bursts(arriving(-500, *range(0, 120, 6), 900, *range(2000, 2010)))
    assert [each.members for each in found] == [set(range(1, 21)), set(range(22, 32))]
    assert found[0].signs == [{"kind": "burst", "count": 20, "began": NOON.isoformat(), "seconds": 114}]


def test_nearly_the_same_members_are_one_group_with_every_sign():
    bloc = group([*range(3, 80), 100, 101], "bloc", bot="x")
    one, apart = merged([bloc, group(range(80)), group(range(40)), group(range(81), "burst")])
    assert (one.members, [sign["kind"] for sign in one.signs]) == (
        set(range(80)),
        ["bloc", "network", "burst"],
    )
    assert apart == group(range(40))


def test_a_kept_group_comes_back_if_it_grows_or_turns_out_to_favour_a_bot():
    kept = group(range(20))
    assert covers(kept, group(range(25)))
    assert not covers(kept, group(range(26)))
    assert not covers(kept, group(range(20), "bloc", bot="x"))
