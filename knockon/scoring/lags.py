"""A denial such as "has not yet" says that an effect is late, not that it will never come."""

import re

from knockon.ontology.records import Statement

_SO_FAR = r"(?:(?:as )?yet|so far|thus far|(?<!up )to date|for now|up to now|until now)"
_LAG = re.compile(rf"\b{_SO_FAR}\b|\bstill (?:\w+ )?not\b|\bstill \w+n['’]t\b", re.IGNORECASE)
_CONJUNCTION_YET = re.compile(r"(^|[,;]|\band)\s*yet\b(?=\s+\w)", re.IGNORECASE)
_NEW_CLAUSE = re.compile(r";|\b(?:but|while|whereas|although|though)\b", re.IGNORECASE)
_CLAUSE_END = re.compile(rf",(?! (?:at least )?{_SO_FAR}\b)|{_NEW_CLAUSE.pattern}", re.IGNORECASE)


def reports_a_lag(denial: Statement) -> bool:
    """By the denial's own clause, since another may speak of something else."""
    start = min(denial.cause.start, denial.effect.start) - denial.sentence_start
    end = max(denial.cause.end, denial.effect.end) - denial.sentence_start
    before, after = _NEW_CLAUSE.split(denial.sentence[:start])[-1], _CLAUSE_END.split(denial.sentence[end:])[0]
    return bool(_LAG.search(_CONJUNCTION_YET.sub("", before + denial.sentence[start:end] + after)))
