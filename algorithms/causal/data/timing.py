"""Where a column stands in time, as far as its name and its values tell."""

import re
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Codes, Floats
from algorithms.causal.data.counting import tally
from algorithms.causal.data.placeholders import is_tick
from algorithms.causal.data.scores import family_score, log_likelihood
from algorithms.causal.study import ACT, AFTER_EVENT, AT_EVENT, CONDITION, FIXED_TRAIT
from algorithms.messages import Message, message
from algorithms.names import words_of

GIVEAWAY = 0.85
"""A column that holds this share of the outcome's information is taken for a record of it."""
PURE_ROWS, PURE_EXPECTED, PURE_SHARE = 20, 10, 0.05


@dataclass(frozen=True)
class Proposal:
    """A place in time that awaits the user's word. Only a place after the event holds without it."""

    tier: int | None = None
    reason: Message | None = None
    beyond_control: bool = False
    """It says where the risk lies, and is nothing that anyone could change."""


def _words(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"\b({english})\b|{chinese}")


_AFTER = _words(
    r"\w*(injur|fatal|(?<!s)kill)\w*|\w*(inj|kld|dmg|deaths?)|victims|hit ?(and )?run|tow(ed| ?away)|arrested"
    r"|proc(ess(ed|ing))? ?date|amputat\w*|parts? of (the )?body|^nature( title)?$"
    r"|died|casualties|body ?part|severity|days? (lost|away|off|restrict\w*|absent)"
    r"|(lost|restricted) (work ?)?(days?|time|hours)|return(ed)? to work|costs?|claims?|compensation|downtime"
    r"|invest(iga\w*)?|closed|notif\w*|evacuat\w*|repair date|released|hospital\w*|treatment given|disabilit\w*"
    r"|schedule charge|trans term|terminated|corrective|damages?|restart\w*|recovered|remediation|aftermath"
    r"|consequences?|(accident|incident|harm) (level|grade|rating)|wounded|ambulance|medevac"
    r"|report (status|date)|published|publica(tion|d[oa]|[cç][aã]o|ci[oó]n)|relat[oó]rio|recomm?enda\w*"
    r"|penalt(y|ies)|citations?|prosecut\w*"
    r"|danos?|daños?|les(ão|ões|ao|ion\w*|ión|ividad)|mortos|muertos|fallecidos|[fh]eridos|ilesos|[óo]bitos?"
    r"|gravidade|gravedad|gravit[ée]|blessés?|tués?|\w*verletzt\w*|getötete?",
    "伤亡|死亡|受伤|重伤|轻伤|伤害部位|伤害程度|经济损失|损失工作日|赔偿|事故调查|结案|整改|事故等级|住院|处罚|处理结果|责任认定",
)
_EARLIER = _words(
    r"prior|previous|past|pre|history|since|last|source|causes?|risk|training|maintenance|prevention|barriers?",
    "既往|历史|原因|致害|隐患|培训|演练",
)
_HAZARD = _words(
    r"alcohol|drunk|drugs?|drugged|speeding|violation|bypass\w*|fatigue|distract\w*", "违章|饮酒|超速|疲劳"
)
_DENIED = _words(r"no|not|non|free|without|test\w*|training|policy|check\w*", "无|未|检测|培训")
_BY_NAME = (
    (
        _words(
            r"(accident|incident|event|crash|collision) ?(type?|class|kind|category|title)|^event$"
            r"|classification|source|impac\w*"
            r"|(types?|kind|manner) of (accident|incident|event|crash|collision)|(vehicles|units) involved"
            r"|frontal|deploy\w*|mechanism|tipo (de )?(acc?idente|colis\w+|siniestro)|pessoas|ve[ií]culos|vehículos",
            "事故类型|事故类别|致害|起因物",
        ),
        AT_EVENT,
        True,
    ),
    (
        _words(
            r"age|sex|gender|exper\w*|tenure|occupation|job|role|employer|operator|controller|contractor|company"
            r"|industry|nationality|state|region|countr(y|ies)|education\w*|licen[cs]e|owner"
            r"|naics|sic|nace|make|model|engines?|built|(vehicle|veh|aircraft) ?type|type of vehicle"
            r"|manufacturer|year|yr|yyyy|coal|road user|casualty class|union"
            r"|idade|edad|sexo|uf|año|ano",
            "年龄|性别|工龄|工种|学历|单位|年份|省份",
        ),
        FIXED_TRAIT,
        True,
    ),
    (
        _words(
            r"weather|rain|snow|season|weekday|day|month|qtr|quarter|hour|time|location|area|site|subunit|underground"
            r"|street|neighbou?rhood|zip|postcode|visibility"
            r"|city|county|district|airport|species|wildlife|phase|intersection"
            r"|d[ií]a|hora(rio)?|mes|munic[ií]pio|distrito|clima|mete[or]+ol[oó]gic\w+",
            "天气|季节|月份|时间|地点",
        ),
        CONDITION,
        True,
    ),
    (_words(r"activity|task|movement|man(oe|e)uv(re|er)|purpose", "作业|工序"), ACT, True),
    (
        _words(
            r"(seat ?)?belt\w*|helmet|ppe|harness|bypass\w*|violation|alcohol|drugs?|speeding|permit|lockout",
            "违章|安全带|安全帽|饮酒",
        ),
        ACT,
        False,
    ),
    (
        _words(
            r"shift|night|light\w*|surface|floor|road\w*|lanes?|speed limit|traffic|zone"
            r"|junction|equip\w*|machine|method|guard\w*|training|maintenance"
            r"|fatigue|ventilation|airbag|material|pressure",
            "班次|设备|照明|通风|支护|培训|隐患",
        ),
        CONDITION,
        False,
    ),
)


def propose_by_name(name: str, outcome: str | None = None, *, measured: bool = False) -> Proposal:
    words, of_outcome = re.sub(r"(?<=[a-z])\d+\b", "", words_of(name)), words_of(outcome or "")
    # A measured area is no place.
    words = re.sub(r"\barea\b", "", words) if measured else words
    # One word, such as 'accident', is in the names of much that comes before it.
    if " " in of_outcome and f" {of_outcome} " in f" {words} " and not _EARLIER.search(words):
        return Proposal(AFTER_EVENT, message("named '{word}'", word=of_outcome), beyond_control=True)
    if (found := _AFTER.search(words)) and not _EARLIER.search(words):
        return Proposal(AFTER_EVENT, message("named '{word}'", word=found[0]), beyond_control=True)
    for pattern, tier, beyond_control in _BY_NAME:
        if found := pattern.search(words):
            return Proposal(tier, message("named '{word}'", word=found[0]), beyond_control)
    return Proposal()


def is_hazard(name: str, state: str) -> bool:
    """Such as 'alcohol = yes'. A register can make one look safe, since it holds only what went wrong."""
    words = words_of(name)
    return is_tick(state) and bool(_HAZARD.search(words)) and not _DENIED.search(words)


def gives_away(codes: Codes, outcome: Codes) -> bool:
    """With blanks as a state, since a date of death is filled in for the dead alone, and then without them."""
    counts = tally(np.stack([codes + 1, outcome]), (0, 1), (int(codes.max()) + 2, int(outcome.max()) + 1))
    return _holds_most(counts) or _holds_most(counts[1:])


def counts_the_harm(name: str, values: Floats, happened: Codes) -> bool:
    """Whether these whole numbers are a count that is positive only with the event, or zero only without it."""
    if _EARLIER.search(words_of(name)) or np.fmin.reduce(values) != 0:
        return False
    counts = tally(np.stack([(values > 0).astype(np.int16) - np.isnan(values), happened]), (0, 1), (2, 2))
    return any(_is_pure(own, counts.sum(axis=0)) for own in counts)


def has_pure_state(codes: Codes, happened: Codes) -> bool:
    """An input of an OR gate looks like this too, so it is a reason to ask and not to move the column."""
    counts = tally(np.stack([codes + 1, happened]), (0, 1), (int(codes.max()) + 2, 2))
    return any(_is_pure(own, counts.sum(axis=0)) for own in counts)


def best_split(values: Floats, outcome: Codes) -> Codes:
    """Bins with edges where each state of the outcome begins and ends, so that any clean threshold shows."""
    present = ~np.isnan(values)
    groups = (values[present & (outcome == state)][:20_000] for state in range(min(int(outcome.max()) + 1, 6)))
    edges = [np.quantile(group, (0.01, 0.99), method="nearest") for group in groups if len(group)]
    cuts = np.unique([(low, np.nextafter(high, np.inf)) for low, high in edges])
    return np.where(present, np.searchsorted(cuts, values, side="right"), -1).astype(np.int16)


def _holds_most(counts: Floats) -> bool:
    counts = counts[counts.any(axis=1)]
    if len(counts) < 2:
        return False
    alone = counts.sum(axis=0)
    gain = log_likelihood(counts) - log_likelihood(alone)
    return family_score(counts, "bic") > family_score(alone, "bic") and gain >= -GIVEAWAY * log_likelihood(alone)


def _is_pure(own: Floats, whole: Floats) -> bool:
    """Both count the rows without the event and with it."""
    rows, seen = own.sum(), own[1]
    if min(rows, whole.sum() - rows) < PURE_ROWS:
        return False
    expected = rows * (whole[1] - seen) / (whole.sum() - rows)
    return any(
        due >= PURE_EXPECTED and found <= PURE_SHARE * due
        for found, due in ((seen, expected), (rows - seen, rows - expected))
    )
