"""What all servers share stays small."""

from bot.store import things
from bot.store.locks import KeyedLock
from bot.store.records import Clock


async def test_a_lock_is_kept_only_while_it_is_in_use():
    locks = KeyedLock[int]()
    async with locks.of(1):
        assert locks.of(1).locked() and not locks.of(2).locked()
        assert locks.keys_in_use() == [1]
    assert locks.keys_in_use() == []


def test_a_thing_in_use_stays_cached_while_others_come_and_go():
    used, unused = Clock(minutes=1), Clock(minutes=2)
    used_doc, unused_doc = things.write(used), things.write(unused)
    for minutes in range(3, 3 + 2 * things.REMEMBERED):
        things.write(Clock(minutes=minutes))
        assert things.read(Clock, used_doc) is used
    assert things.read(Clock, unused_doc) is not unused
