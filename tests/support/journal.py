from tests.support.table import menu, parts, text


async def erase(t, member):
    await t.step(member, (await t.ok(member, "privacy erase")).response, "Confirm")


def on_disk(t, word):
    return any(word.encode() in file.read_bytes() for file in t.folder.glob("*.db*"))


def can_press(message, label):
    return any(part.get("label") == label and not part["disabled"] for part in parts(message))


async def history_pages(t, member, **options):
    page = (await t.ok(member, "history", **options)).response
    pages = [text(page)]
    while can_press(page, "Older"):
        pages.append(text(await t.step(member, page, "Older")))
    return pages


async def whole_history(t, member, **options):
    return "\n".join(await history_pages(t, member, **options))


async def undo_offer(t, label, **options):
    offer = (await t.ok(t.gm, "gm undo", **options)).response
    while not (found := [one for one in menu(offer)["options"] if label in one["label"]]):
        await t.step(t.gm, offer, "Older")
    await t.gm.select(offer, [found[0]["value"]], custom_id=menu(offer)["custom_id"])
    return offer


async def narrated(t, member, name, intent, narration, **options):
    await t.accepted(member, name, 16, intent=intent, **options)
    t.dice.totals(10)
    await t.step(member, t.card(name), "Imprint")
    await t.rule("Narrate", text=narration)
