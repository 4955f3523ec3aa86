"""Sentences that are easy to misread, on the shipped weights. They are in no training text."""

import pytest


def event_on(doc, trigger):
    (event,) = [event for event in doc._.events if event.trigger.text == trigger]
    return event


ROLES = [
    (
        "Police arrested Anna Verlo, Ben Okoro and Carl Diaz.",
        ("arrested", "justice.arrest", "detainee", ["Anna Verlo", "Ben Okoro", "Carl Diaz"]),
    ),
    (
        "Thousands died in the bombardment by Karim's Northern Front and the Free Valley forces "
        "of Omar Daud.",
        (
            "died",
            "life.die.deathcaused",
            "killer",
            ["Karim's Northern Front", "Free Valley forces"],
        ),
    ),
    (
        "A Coastal Air Ambulance Service (CAAS) aircraft crashed near Port Ellis last night.",
        ("crashed", "disaster", "vehicle", ["Coastal Air Ambulance Service (CAAS) aircraft"]),
    ),
    (
        "The militants threw two grenades at the soldiers. Helicopters then opened fire, killing "
        "Hamid Rasul.",
        ("killing", "life.die", "killer", ["Helicopters"]),
    ),
    (
        "Kenyan police arrested five men accused of staging an attack on Uganda's parliament.",
        ("arrested", "justice.arrest", "place", []),
    ),
    (
        "Analysts expect the cuts to focus on the retail unit, which employs 25,000 staff. The "
        "layoffs will save $90m.",
        ("cuts", "personnel.endposition", "employee", []),
    ),
    (
        "A magnitude 7.1 earthquake struck western Nepal on Tuesday, and floods swept through "
        "three districts.",
        ("earthquake", "disaster.naturaldisaster.earthquake", "place", ["western Nepal"]),
    ),
    (
        "Bandits are blamed for the kidnapping of civilians in the region.",
        ("kidnapping", "conflict.abduction", "abductor", ["Bandits"]),
    ),
]


@pytest.mark.parametrize(("text", "expected"), ROLES)
def test_who_fills_a_role(shipped, text, expected):
    trigger, event_type, role, fillers = expected
    event = event_on(shipped(text), trigger)
    assert event.type.startswith(event_type)
    assert [a.span.text for a in event.arguments if a.role == role] == fillers


@pytest.mark.parametrize(
    ("text", "trigger", "role", "quantity"),
    [
        ("Border guards have shot dead seven smugglers near Tarsa.", "dead", "victim", 7),
        ("The death toll in Belmora's bread riots has risen to 31.", "death", "victim", 31),
        ("Halden Group has agreed to buy Corvo Wines for $340m in cash.", "buy", "price", 340e6),
        ("Up to 3,200 jobs are to go at insurer Brenmark.", "go", "employee", 3200),
    ],
)
def test_tolls_and_prices(shipped, text, trigger, role, quantity):
    arguments = event_on(shipped(text), trigger).arguments
    assert [a.quantity for a in arguments if a.role == role] == [quantity]


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        ("Nobody was killed.", {"killed": "negated"}),
        (
            "Police said nobody was killed in the blast, and no one has been arrested.",
            {"killed": "negated", "blast": "actual", "arrested": "negated"},
        ),
        (
            "Soldiers tried to kill the rebel commander on Friday, but he escaped unhurt.",
            {"kill": "negated", "unhurt": "negated"},
        ),
        ("Guards foiled a plot to bomb the central station in Varna.", {"bomb": "negated"}),
        (
            "Staff at Belcor said they would rather be sacked than move to Leeds.",
            {"sacked": "possible"},
        ),
    ],
)
def test_what_did_not_happen(shipped, text, statuses):
    doc = shipped(text)
    assert {trigger: event_on(doc, trigger).status for trigger in statuses} == statuses


def test_a_group_that_denies_an_attack_is_not_its_attacker(shipped):
    doc = shipped(
        "Separatist groups denied involvement in Thursday's attack on the regional assembly."
    )
    # Its score lies just under the threshold, and differs a little between processors.
    assert [a.role for a in event_on(doc, "attack").arguments if a.score > 0.35] == ["target"]


def test_the_date_is_the_events_and_not_the_reports(shipped):
    doc = shipped("Gunmen killed six farmers near Doma on 4 March 2021, officials said on Sunday.")
    assert event_on(doc, "killed").date == "2021-03-04"


def test_a_description_gets_its_name(shipped):
    doc = shipped("Orlan Mining had a bad year. The attorney general sued the company in May.")
    (defendant,) = [a for a in event_on(doc, "sued").arguments if a.role == "defendant"]
    assert defendant.referent.text == "Orlan Mining"


def test_repeats_are_one_incident(shipped):
    doc = shipped(
        "Gunmen attacked Kura on Monday and killed 20 people. The massacre lasted an hour. The "
        "attack was the worst this year, and officials confirmed the fatalities."
    )
    attack, killing = doc._.incidents
    assert attack.type.startswith("conflict.attack")
    assert [a.quantity for a in killing.arguments if a.role == "victim"] == [20]
