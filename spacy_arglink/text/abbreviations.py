"""English abbreviations, by what their full stop says about the end of a sentence."""

from __future__ import annotations

import re

from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, words.split())))


#: More of the sentence always follows these.
LEADING = _any_of(
    "Adm Amb Atty Brig Capt Cdr Cllr Cmdr Col Cpl Det Fr Gov Hon Insp Lt Maj Messrs Mlle Mme Mr "
    "Mrs Ms Msgr Mt Pres Prof Pvt Reps Rev Rt Sen Sens Sgt Spc Supt "
    "Ald Lieut Pfc Sqn Wg E.g I.e cf Cf e.g eg i.e ie v viz vs"
)
# These may end a sentence, as may initials and the abbreviations that spaCy's tokenizer knows.
_OTHERS = _any_of(
    "Assn Assoc Asst Ave Blvd Cos Dept Esq Ft Hwy Intl Jnr Natl Pte Pty Rd Snr Sq Sr Ste Tex Thurs "
    "Tues Univ Vt Wyo al approx Approx asst avg ca corp dept dr esp etc excl ft govt Govt hr hrs "
    "inc incl jr lb lbs ltd mr mrs oz sq st tbsp tsp yr yrs "
    "Mon Tue Thu Fri "
    "ADM CO CORP DR GEN GOV INC JR LT LTD MR MRS PROF SEN SGT SR ST"
)
_BEFORE_NUMBERS = re.compile(
    r"arts?|ch|chap|eqs?|est|ext|figs?|nos?|op|para|pp|ref|rs|sec|tel|ver|vols?"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec",
    re.IGNORECASE,
)
_INITIALS = re.compile(r"[^\W\d_](?:\.-?[^\W\d_])*|[A-Z][a-z]?\.[A-Z][a-z]{0,3}")


def is_abbreviation(word: str, *, before_number: bool = False) -> bool:
    """`word` comes without its last full stop."""
    return bool(
        f"{word}." in TOKENIZER_EXCEPTIONS
        or any(pattern.fullmatch(word) for pattern in (LEADING, _OTHERS, _INITIALS))
        or (before_number and _BEFORE_NUMBERS.fullmatch(word))
    )
