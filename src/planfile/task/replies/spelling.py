"""Turns a text into words, each in the spelling that the tables use."""

import re
from collections.abc import Iterator

from planfile.task.replies.grammar import VOCABULARY
from planfile.task.replies.terms import BREAK, DOUBT
from planfile.task.words import table

# Each standard spelling, with the other ways in which people write it.
_VARIANTS = {
    "yes": "yeah yep yup yea ya yah ye yeh yas yse yesh yis yeap ys yus yez yeas yee yups",
    "ok": "okay k kk okey okie oki oky okya kay mkay o.k okej oks okat okau oke okii",
    "alright": "alrighty aight allright alrite",
    "please": "pls plz plez plse plox",
    "thanks": "thx thanx ty tysm tyvm tnx thks ta",
    "lgtm": "lgmt ltgm lgtn lg lgfm lftm lgtm'd",
    "good": "gud godo godd goid giod gd",
    "looks": "looka lookin",
    "proceed": "procede proceede preceed",
    "approved": "approoved aprooved",
    "implement": "impliment implament impl",
    "ahead": "ahed",
    "go ahead": "goahead",
    "go go": "gogo gogogo",
    "good to go": "gtg g2g",
    "do it": "doit",
    "the": "teh",
    "it": "ti",
    "you": "u",
    "and": "&",
    "with": "w/",
    "let's": "lets",
    "it's": "its",
    "that's": "thats",
    "you're": "youre",
    "i'm": "im",
    "don't": "dont",
    "can't": "cant",
    "didn't": "didnt",
    "wouldn't": "wouldnt",
    "couldn't": "couldnt",
    "hadn't": "hadnt",
    "i've": "ive",
    "you've": "youve",
    "your": "ur",
    "sure": "shure suer sur",
    "fine": "fien",
    "great": "graet gr8 grate",
    "sorry": "sry soz",
    "problem": "prob probs",
    "no problem": "np",
    "yessir": "yessirree yessiree yezzir",
    "go for it": "gfi goforit",
    "looks good": "looksgood",
    "let's go": "letsgo lesgo leggo",
    "hmm": "hm",
    "haha": "hahaha hehe lmao",
    "👍": ":+1: :thumbsup: :shipit: :rocket: :ok_hand: :white_check_mark: :heavy_check_mark:",
    "🙂": ":) :-) :d ;) ;-) =) <3 :tada: :fire: :pray: :100: :smile:",
    DOUBT: ":( :-( :/ :-/ :| /s",
    BREAK: ", ! ; : - -- — – … 。 ！ ， 、",
}
_SPELLINGS = {variant: word for word, variants in _VARIANTS.items() for variant in variants.split()}
# Long enough that a slip of one key cannot be another word with another meaning.
_OFTEN_MISTYPED = table("""
    ahead, approve, approved, proceed, implement, implementing, implementation, execute, continue
    please, thanks, sounds, looks, perfect, changes, absolutely, definitely, confirmed, approval
""")
_NO_TYPOS = table("approves")  # One key away, but words of their own.
_KEYBOARD_ROWS = "qwertyuiop asdfghjkl zxcvbnm"

_SKIN_TONES = "🏻🏼🏽🏾🏿"
_PLAIN_CHARACTERS = str.maketrans("’‘´“”«»\n", '\'\'\'"""";', "*\ufe0f" + _SKIN_TONES)
_TOKEN = (
    r":\+?\w+:"  # An emoji's short code.
    r"|\b100%|\b10/10\b|\ba\+"  # Marks.
    r"|[:;=]-?[()/|]|:d\b|<3|\+1|/s\b|w/(?!\w)|--"  # Emoticons and the like.
    r"|\w+(?:['.]\w+)*"  # A word, or a file name.
    r"|\S"
)


def split_words(text: str) -> list[str]:
    """The words and symbols of a text, each in its standard spelling."""
    plain = text.lower().translate(_PLAIN_CHARACTERS)
    plain = re.sub(r"\b-\b", " ", plain)
    plain = re.sub(r"(?<!\S)--?(?=\w)", "#", plain)  # The dash of an option is not a pause.
    return " ".join(_respell(token) for token in re.findall(_TOKEN, plain)).split()


def _respell(token: str) -> str:
    for candidate in _unstretched(token):
        if candidate in _SPELLINGS:
            return _SPELLINGS[candidate]
        if candidate in VOCABULARY:
            return candidate
    if not token.isascii() and not token[0].isalnum():
        return DOUBT
    if token in _NO_TYPOS:
        return token
    return next((word for word in _OFTEN_MISTYPED if _is_typo(token, word)), token)


def _unstretched(token: str) -> Iterator[str]:
    """The token, then what it may be without stretched letters: `goooood`, `good`, `god`."""
    yield token
    yield re.sub(r"(.)\1\1+", r"\1\1", token)
    yield re.sub(r"(.)\1\1+", r"\1", token)
    yield re.sub(r"(.)\1+$", r"\1", token)


def _is_typo(token: str, word: str) -> bool:
    """Whether the token is the word with one letter left out, doubled, swapped or just missed."""
    if abs(len(token) - len(word)) > 1 or token[0] != word[0]:
        return False
    for index in range(1, len(word)):
        before, letter, after = word[:index], word[index], word[index + 1 :]
        left_out = before + after
        doubled = before + letter * 2 + after
        swapped = before + after[:1] + letter + after[1:]
        if token in (left_out, doubled, swapped):
            return True
        typed = token[index : index + 1]
        is_next_key = typed + letter in _KEYBOARD_ROWS or letter + typed in _KEYBOARD_ROWS
        if is_next_key and token == before + typed + after:
            return True
    return False
