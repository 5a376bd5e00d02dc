"""Each catalogue is whole and current, and the check can tell when one is not."""

import ast
from functools import cache

import pytest
from babel.messages import Catalog

from cogs import catalogue
from rules.language import data_text, languages

source = cache(catalogue.source)


@pytest.mark.parametrize("language", languages()[1:])
def test_nothing_is_missing_stale_or_fuzzy(language):
    assert not list(catalogue.faults(catalogue.read(language), source())), "run python -m cogs.catalogue, and translate"


def test_each_call_gives_the_values_that_its_message_names():
    for where, function, call in catalogue.calls():
        if function not in ("tr", "tr_in", "tr_n", *catalogue.REFUSALS):
            continue
        assert not any(isinstance(one, ast.JoinedStr) for one in call.args[:2]), f"{where}:{call.lineno}"
        messages = catalogue.messages_in(where, function, call)
        is_refusal = function in catalogue.REFUSALS
        if not messages or (is_refusal and len(messages) < len(call.args)):
            continue
        text = " ".join(one.text if isinstance(one.text, str) else " ".join(one.text) for one in messages)
        named = {one.partition(":")[0] for one in catalogue.placeholders(text, None) if not one.startswith("`")}
        given = {one.arg for one in call.keywords} | (named & {"count"} if function == "tr_n" else set())
        given -= {"offer", "key"} if is_refusal else set()
        assert None in given or named == given, f"{where}:{call.lineno}"


@pytest.mark.parametrize(
    ("english", "context", "french", "flags", "fault"),
    [
        ("{name} is out.", None, "{name} est à terre.", (), None),
        ("{name} is out.", None, "", (), "missing"),
        ("{name} is out.", None, "{name} est à terre.", ("fuzzy",), "fuzzy"),
        ("{name} is out.", None, "{nom} est à terre.", (), "placeholders differ"),
        ("Use `/flux find`.", None, "Faites `/flux trouver`.", (), "placeholders differ"),
        ("Hit[ by {attacker}].", "combat.hit", "Touché[ par {attacker}][ {wound}].", (), "placeholders differ"),
        (("{count:,} turn", "{count:,} turns"), None, ("un tour", "{count:,} tours"), (), None),
        (("{count:,} turn", "{count:,} turns"), None, ("un tour", ""), (), "missing"),
    ],
)
def test_the_check_finds_each_fault(english, context, french, flags, fault):
    wanted, translated = Catalog(), Catalog(locale="fr")
    wanted.add(english, context=context)
    translated.add(english, french, context=context, flags=flags)
    translated.add("Gone", "Parti")
    assert [one.partition(":")[0] for one in catalogue.faults(translated, wanted)] == [*filter(None, [fault]), "stale"]


@pytest.mark.parametrize("language", languages()[1:])
def test_the_reference_has_each_section_with_its_rulings_and_options(language):
    def outline(text):
        sections = text.split("\n## ")[1:]
        assert max(map(len, sections)) < 4000
        return [(one.count("⚖️"), one.count("🏠"), one.count("\n- "), sorted(one.split("`")[1::2])) for one in sections]

    own, english = (data_text("reference.md", one) for one in (language, "en"))
    assert own != english and outline(own) == outline(english)
