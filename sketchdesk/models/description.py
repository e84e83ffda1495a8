"""A model's card, in sentences."""

from typing import Any

from sketchdesk.drawing.hand import Hand
from sketchdesk.models.card import ModelCard

A4 = 210  # millimetres across
CLEARLY = 0.003  # the gain in f that counts as better; checkpoints of one run differ by about this much
SETTLED, FEWEST_STEPS = 0.5, 200  # a run of this many steps that was best before this share of them has no more to gain
DEVICES = {"cpu": "a CPU", "cuda": "an NVIDIA GPU", "mps": "an Apple GPU"}


def facts_of(card: ModelCard) -> dict[str, str]:
    sizes = {key: value for key, value in card.architecture.items() if key not in ("name", "words", "scales")}
    facts = {
        "Hand": hand_in_words(card.hand) if card.hand else "",
        "Verdict": verdict_on(card),
        "Data": card.data and f"It learnt from {card.data}.",
        "Training": _training(card.training),
        "Scores": " ".join(_scores(card.scores)),
        "Network": f"It is of the kind {card.architecture.get('name')}{', with ' * bool(sizes)}{_listed(sizes)}.",
        "Credits": card.credits,
        "Command": "; then ".join([*card.training.get("earlier", []), card.command]),
    }
    return {label: text for label, text in facts.items() if text}


def summary_of(card: ModelCard) -> str:
    """What training a cleaning model came to."""
    return f"{hand_in_words(card.hand) if card.hand else ''}\n{verdict_on(card)}".strip()


def hand_in_words(hand: Hand) -> str:
    weight = "even" if hand.swell < 0.13 else "of gently changing weight" if hand.swell < 0.3 else "of lively weight"
    ends = "blunt" if hand.taper < 0.2 else "tapered" if hand.taper < 0.55 else "pointed"
    nib = f"a broad nib held at {hand.nib_angle:.0f}°" if hand.nib else "a round pen"
    blacks = "Large blacks are left as outlines." if hand.blacks else "Blacks are filled."
    return f"Lines are {A4 * hand.width:.2f} mm wide on A4 and {weight}, with {ends} ends, from {nib}. {blacks}"


def verdict_on(card: ModelCard) -> str:
    """For a cleaning model that was judged against the one that it started from. Otherwise empty."""
    if not {"f", "f_at_start", "at_step"} <= card.scores.keys():
        return ""
    now, before, steps = card.scores["f"], card.scores["f_at_start"], card.training.get("steps", 0)
    pages = card.training.get("judged_on", "practice pages")
    if now >= before + CLEARLY:
        verdict = f"It finds your lines better than the model that it started from: {now:.1%} against {before:.1%}"
    else:
        verdict = f"It finds your lines as well as the model that it started from, and no better: {now:.1%}"
    has_settled = bool(steps >= FEWEST_STEPS and card.scores["at_step"] < SETTLED * steps)
    return f"{verdict}, on {pages}." + " More time will not help; more pairs of rough and ink may." * has_settled


def _training(training: dict[str, Any]) -> str:
    rest = {key: value for key, value in training.items() if key not in ("steps", "minutes", "device", "earlier")}
    rest.pop("judged_on", None)
    if not {"steps", "minutes"} <= training.keys():
        return ""
    device = DEVICES.get(str(training.get("device")), "a processor")
    opening = f"Its last run took {training['steps']} steps, in {training['minutes']} minutes on {device}."
    return f"{opening} It had {_listed(rest)}." if rest else opening


def _scores(scores: dict[str, Any]) -> list[str]:
    groups = {name: group for name, group in scores.items() if isinstance(group, dict)}
    own = {name: score for name, score in scores.items() if name not in groups}
    return [
        f"On {name}, it has {_listed(group)}." for name, group in ({"held-out data": own} | groups).items() if group
    ]


def _listed(entries: dict[str, Any]) -> str:
    def said(value: object) -> str:
        if isinstance(value, dict):
            return f"({_listed(value)})"
        return "/".join(map(str, value)) if isinstance(value, list) else str(value)

    return ", ".join(f"{name.replace('_', ' ')} {said(value)}" for name, value in entries.items())
