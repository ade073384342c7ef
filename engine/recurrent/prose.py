"""Between ordinary prose and VIST's form: lower case, with spaces around punctuation."""

import re

_TOKEN = re.compile(r"\[\w+\]|\w+?(?=n't\b)|n't\b|'(?:s|m|d|re|ve|ll)\b|\w+(?:-\w+)*|\.\.\.|\S")
_CLITICS = frozenset(["n't", "'s", "'m", "'d", "'re", "'ve", "'ll"])
STOPS = frozenset(".!?")

# VIST puts these in place of names. Unlike [male] and [female], they look like words.
_PLACEHOLDERS = frozenset(["location", "organization"])

_NAMES = """
i monday tuesday wednesday thursday friday saturday sunday january february april june july august
september october november december christmas xmas easter halloween thanksgiving hanukkah santa
claus valentine jesus american americans asian african british chinese christian catholic english
european french german greek indian irish italian japanese jewish mexican spanish cinco mayo eid
ferris america
"""
_SPELLINGS = {name: name.capitalize() for name in _NAMES.split()} | {
    name: name.upper() for name in ("bbq", "dj", "tv", "usa")
}

_SMALL = """
a an the and or but of to in on at for with from by as is was were are be been had have has it its
we our us i my me he his him she her they their them this that there so very some all up out
"""
SMALL_WORDS = frozenset(_SMALL.split())


def tokenise(text: str) -> str:
    return " ".join(_TOKEN.findall(text.lower().replace("’", "'")))


def is_prose(word: str) -> bool:
    """False for placeholders, and for marks that would need a partner, such as quotes."""
    if word in _CLITICS or word in STOPS or word == ",":
        return True
    return word not in _PLACEHOLDERS and re.fullmatch(r"\w+(-\w+)*", word) is not None


def words_of(text: str) -> tuple[str, ...]:
    """What is left of a sentence without its case and punctuation."""
    return tuple(token for token in tokenise(text).split() if token[-1].isalnum())


def as_sentence(tokens: str) -> str:
    text = re.sub(r"([,.!?])[,.!?]+", r"\1", _joined(tokens)).lstrip(",.!? ").rstrip(",")
    text = re.sub(r"(^|[.!?] )(\w)", lambda match: match[1] + match[2].upper(), text)
    return text if text[-1:] in STOPS else f"{text}."


def as_title(tokens: str) -> str:
    """Empty if the tokens hold no word."""
    words = [token for token in tokens.split() if is_prose(token) and token not in STOPS]
    text = _joined(" ".join(dict.fromkeys(words))).strip(", ")
    return text[:1].upper() + text[1:]


def _joined(tokens: str) -> str:
    text = ""
    for token in tokens.split():
        if token in _CLITICS:
            text += token if text[-1:].isalnum() else ""
        elif token in STOPS or token == ",":
            text += token
        else:
            text += " " + _SPELLINGS.get(token, token)
    return re.sub(r"\b(gon|wan|got|can) (na|(?<=got )ta|(?<=can )not)\b", r"\1\2", text.strip())
