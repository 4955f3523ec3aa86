"""Statuses, times, referents, incidents and the reference date, as a Doc holds them."""

import datetime

import pytest
from spacy.tokens import Doc, DocBin

from spacy_arglink import ArglinkError, Argument, Event, Incident, from_dict, to_dict

from ..support import fact_gold


@pytest.fixture
def doc(blank):
    return fact_gold(blank.vocab)[0]


def groups(doc):
    return [[event.trigger.text for event in incident.events] for incident in doc._.incidents]


def test_facts_survive_a_docbin_and_json(blank):
    for doc in fact_gold(blank.vocab):
        data = DocBin(docs=[doc], store_user_data=True).to_bytes()
        (stored,) = DocBin().from_bytes(data).get_docs(blank.vocab)
        assert to_dict(stored) == to_dict(from_dict(to_dict(doc), blank)) == to_dict(doc)
    event = stored._.events[0]
    assert (event.status, event.time.text, event.date) == ("possible", "tomorrow", "2021-06-02")
    assert event.arguments[0].referent.text == "Ada Okafor"
    assert stored._.reference_date == "2021-06-01"


def test_an_event_left_out_is_its_own_incident(doc):
    first, second, _ = doc._.events
    doc._.incidents = [Incident(events=[second, first])]
    assert groups(doc) == [["stormed", "assault"], ["perished"]]
    doc._.events = doc._.events[1:]
    assert groups(doc) == [["assault"], ["perished"]]


def test_an_event_in_two_incidents_is_refused(doc, blank):
    first, second, _ = doc._.events
    with pytest.raises(ArglinkError, match="'stormed' is listed twice"):
        doc._.incidents = [Incident(events=[first, second]), Incident(events=[first])]
    assert groups(doc) == [["stormed", "assault"], ["perished"]]
    with pytest.raises(ArglinkError, match=r"document\.incidents: .*listed twice"):
        from_dict({**to_dict(doc), "incidents": [{"events": [0, 0]}]}, blank)


def test_joined_docs_keep_their_incidents_and_lose_a_conflicting_date(blank):
    first, second = fact_gold(blank.vocab)
    joined = Doc.from_docs([second, first])
    assert groups(joined) == groups(second) + groups(first)
    assert joined._.reference_date is None


@pytest.mark.parametrize(
    "value",
    ["2021-03-07", "2021-03-07T23:30:00-08:00", datetime.date(2021, 3, 7)],
)
def test_the_reference_date_is_a_day(blank, value):
    doc = blank("Hi")
    doc._.reference_date = value
    assert doc._.reference_date == "2021-03-07"


@pytest.mark.parametrize("value", ["03/04/2021", "2021-02-30", "2021", "today", 20210307])
def test_other_reference_dates_are_refused(blank, value):
    with pytest.raises(ArglinkError, match="written as 2021-03-07"):
        blank("Hi")._.reference_date = value


@pytest.mark.parametrize("field", [{"status": "Real"}, {"date": "2021-13"}, {"date": "May 2021"}])
def test_a_wrong_status_or_date_is_refused(blank, field):
    with pytest.raises(ValueError, match=repr(*field.values())):
        Event(trigger=blank("Hi")[:], type="greeting", **field)


def participants(blank, *mentions):
    """Each mention is a text, or a text with its quantity."""
    events = []
    for mention in mentions:
        text, quantity = mention if isinstance(mention, tuple) else (mention, None)
        span = blank(text)[:]
        victim = Argument(role="victim", span=span, quantity=quantity)
        events.append(Event(trigger=span, type="life.die.n/a", arguments=[victim]))
    return {(a.span.text, a.quantity) for a in Incident(events=events).arguments}


def test_a_participant_stands_once_under_its_best_name(blank):
    assert participants(blank, "Okafor", "she", "Mayor Ada Okafor") == {("Mayor Ada Okafor", None)}
    assert participants(blank, "a driver", "The driver") == {("a driver", None)}
    assert participants(blank, "she") == {("she", None)}
    assert len(participants(blank, "Ada Okafor", "Ben Okafor")) == 2
    (incident, *_) = fact_gold(blank.vocab)[1]._.incidents
    assert [a.span.text for a in incident.arguments] == ["Ada Okafor", "the judge"]


def test_counts_are_never_added(blank):
    tolls = ("two people", 2), ("2 people", 2), "people", ("five people", 5)
    assert sorted(quantity for _, quantity in participants(blank, *tolls)) == [2, 5]


def test_an_incident_has_its_most_specific_type_and_date(blank):
    doc = blank("attack raid bombing")
    events = [
        Event(trigger=doc[0:1], type="conflict.attack.n/a", date="2021"),
        Event(trigger=doc[1:2], type="conflict.attack.n/a", date="2021-03-04"),
        Event(trigger=doc[2:3], type="conflict.attack.bombing"),
    ]
    incident = Incident(events=events)
    assert (incident.type, incident.date) == ("conflict.attack.bombing", "2021-03-04")
    assert incident.status is None
