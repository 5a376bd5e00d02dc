"""The house rules in force."""

from bot.cards.card import Card
from bot.cards.words import fitted, plain, stack
from bot.play.house import stated
from bot.play.scene import Scene
from rules.house import HouseRules
from rules.notes import say


def house_text(rules: HouseRules) -> str:
    sentences = [stated(rules, name) for name in HouseRules.model_fields if name != "volatility"]
    volatility = fitted([f"{plain(name)} {level}" for name, level in rules.volatility.items()], 400, ", ")
    return stack(*(say("house.changed", rules=one).text for one in sentences), f"Volatility: {volatility or 'none'}")


def house_card(scene: Scene) -> Card:
    return Card(
        title=f"{plain(scene.campaign.name)} · House rules",
        text=house_text(scene.house),
        footer="A GM changes them with this command's options, and volatility with /gm volatility.",
    )
