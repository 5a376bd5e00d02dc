"""/history and /recap."""

import re

from bot.play.history import recap
from tests.support.journal import can_press, history_pages, narrated, undo_offer, whole_history
from tests.support.table import replies, text


async def test_history_has_intents_real_times_and_narration_under_its_character(t):
    await t.fluxon(t.ann, "Ada")
    await narrated(t, t.ann, "Ada", "A bridge of ice", "The river stands still.")
    told = text(await t.ok(t.ben, "history", character="Ada"))
    assert "A bridge of ice" in told and "The river stands still." in told
    assert abs(int(re.search(r"<t:(\d+):f>", told)[1]) - t.card().created_at.timestamp()) < 60


async def test_long_narrations_are_whole_and_paging_skips_nothing(t):
    await t.fluxon(t.ann, "Ada")
    narrations = [" ".join(f"w{tale}x{word}" for word in range(260)) for tale in range(4)]
    for narration in narrations:
        await narrated(t, t.ann, "Ada", "Rain", narration)
    pages = await history_pages(t, t.ben)
    assert re.findall(r"w\dx\d+", "\n".join(pages)) == " ".join(reversed(narrations)).split()

    page = (await t.ok(t.ben, "history")).response
    while can_press(page, "Older"):
        await t.step(t.ben, page, "Older")
    seen = set(re.findall(r"w\dx\d+", text(page)))
    while can_press(page, "Newer"):
        seen |= set(re.findall(r"w\dx\d+", text(await t.step(t.ben, page, "Newer"))))
    assert seen == set(" ".join(narrations).split())


async def test_history_follows_a_players_rename_but_not_an_npcs(t):
    await t.fluxon(t.ann, "Ada")
    await t.fluxon(t.gm, "Stranger", npc=True)
    t.dice.totals(10, 10)
    await t.ok(t.ann, "flux find")
    await t.ok(t.gm, "flux find", hidden=False)
    await t.ok(t.ann, "character edit", name="Adela")
    await t.ok(t.gm, "character edit", name="The King")
    told = await whole_history(t, t.ben)
    assert "Adela · Find" in told and "Stranger · Find" in told and "King" not in told


async def test_the_deleted_keep_their_history_for_those_who_knew_of_them(t):
    await t.fluxon(t.ann, "Ada")
    await t.ok(t.gm, "character create", name="Spy", npc=True)
    t.dice.totals(10)
    await t.ok(t.ann, "flux find")
    for member in (t.ann, t.gm):
        await t.step(member, (await t.ok(member, "character delete")).response, "Confirm")
    offered = [one["name"] for one in await t.ben.autocomplete(t.channel, "history", "character", "")]
    assert offered == ["Ada (deleted)"]
    for typed in ("ada", *offered):
        assert "Ada · Find" in text(await t.ok(t.ben, "history", character=typed))
    await t.refused(t.do(t.ben, "history", character="Spy"), "no character called Spy")
    assert "Created" in text(await t.ok(t.gm, "history", character="Spy"))


async def test_a_player_a_latecomer_and_a_gm_each_read_their_share(t):
    await t.fluxon(t.ann, "Ada")
    await t.fluxon(t.ben, "Bo")
    await narrated(t, t.ann, "Ada", "Poison the well", "The water darkens.", private=True)
    await narrated(t, t.ben, "Bo", "A bridge of ice", "The river stands still.")
    await t.fluxon(t.gm, "Warden", npc=True)
    await t.contact(t.gm, intent="Wake the dead king")
    await t.ok(t.gm, "gm time", days=2)
    await t.ok(t.gm, "gm time", hours=7)
    await t.step(t.gm, await undo_offer(t, "7 hours"), "Confirm")
    await t.ok(t.gm, "combat start")
    events = ["Poison", "water darkens", "bridge of ice", "river stands", "dead king", "2 days", "7 hours", "encounter"]

    async def read(member, **options):
        told = text(await t.ok(member, "recap", **options))
        assert "🎲" not in told and "<t:" in told
        return sorted((one for one in events if one in told), key=told.index)

    public = ["water darkens", "bridge of ice", "river stands", "2 days", "encounter"]
    assert await read(t.cat) == await read(t.ben, since="all") == public
    assert await read(t.ann) == await read(t.ann, since="all") == ["Poison", *public]
    assert await read(t.ben) == public[1:]
    assert await read(t.gm, since="all") == [one for one in events if one != "7 hours"]


async def test_a_day_and_a_week_are_real_time_and_an_empty_recap_leads_further_back(t):
    for hours, days_later in ((1, 5), (2, 3), (3, 0)):
        await t.ok(t.gm, "gm time", hours=hours)
        await t.env.advance_time(days_later * 24 * 3600)
    spans = {
        since: re.findall(r"(\d) hour", text(await t.ok(t.ann, "recap", since=since))) for since in ("day", "week")
    }
    assert spans == {"day": ["3"], "week": ["2", "3"]}
    empty = await t.ok(t.gm, "recap")
    assert "Nothing has happened since your last action" in text(empty)
    assert "1 hour" in text(await t.step(t.gm, empty.response, "Everything"))


async def test_a_long_recap_is_a_markdown_file_in_which_text_stays_text(t, monkeypatch):
    await t.fluxon(t.ann, "*Ada*")
    tricks = "# Big\n<script>x</script> ![i](http://x.test/i.png)\n1. one\n---\n&amp; `c`"
    for _ in range(3):
        await narrated(t, t.ann, "", "[a](b)", f"{tricks} {'word ' * 300}")
    # So that it is also written as heavy work.
    monkeypatch.setattr(recap, "SHORT", 2)
    (file,) = [one for reply in replies(await t.ok(t.ben, "recap")) for one in reply.attachments]
    written = (await file.read()).decode()
    assert file.filename == "recap.md" and written.count("word") == 900
    own = [line for line in written.splitlines() if line.startswith("#")]
    assert len(own) == 2 and re.fullmatch(r"## \w+day \d+ \w+ \d{4}", own[1])
    bare = re.sub(r"\\.", "", written).replace("**", "")
    assert not re.search(r"[<>\[\]*`&]|://|^(\d+\.|---)", bare, re.MULTILINE)
