"""Bash's grammar, as far as agents use it. The rest is refused, never guessed at."""

from __future__ import annotations

from .scanner import BREAKS, DIGITS, NAME_CHARS, Scanner
from .syntax import Command, Objection, Parameter, Pipeline, Redirect, Script, Text, Word

_REDIRECTS = ("<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">&", ">|", ">")
_CLOSERS = ("then", "elif", "else", "fi", "do", "done", "esac", "}")
_CASE_ENDS = (";;&", ";;", ";&")


def parse(source: str, depth: int = 0) -> Script:
    """The tree of `source`, which is itself `depth` levels inside another script."""
    parser = _Parser(source, depth)
    script = parser.script()
    if parser.peek():
        raise parser.confusion()
    return script


class _Parser(Scanner):
    __slots__ = ("enclosed", "heredocs")

    def __init__(self, source: str, depth: int) -> None:
        super().__init__(source, depth)
        self.heredocs: list[Redirect] = []  # Their bodies start on the next line.
        self.enclosed = False

    def enclosed_script(self) -> Script:
        outer = self.heredocs, self.enclosed
        self.heredocs, self.enclosed = [], True
        script = self.script()
        if self.heredocs:
            raise self.confusion()
        self.expect(")")
        self.heredocs, self.enclosed = outer
        return script

    def separate_script(self, source: str) -> Script:
        return parse(source, self.depth)

    def script(self) -> Script:
        """Pipelines, up to whatever closes the construct that they are in."""
        self.descend()
        script = []
        self._skip_lines()
        while self.peek() and not self.sees(")", *_CASE_ENDS) and not self._sees_keyword(*_CLOSERS):
            script.append(self._pipeline())
            if not self.sees("\n") and (
                self.sees(*_CASE_ENDS) or not self.take("&&", "||", ";", "&")
            ):
                break
            self._skip_lines()
        self.depth -= 1
        return script

    def _skip_blanks(self) -> None:
        while self.span(" \t") or self.take("\\\n"):
            pass
        if self.sees("#"):
            self.span("\n", inside=False)

    def _skip_lines(self) -> None:
        self._skip_blanks()
        while self.take("\n"):
            for redirect in self.heredocs:
                redirect.target = self._heredoc(redirect)
            self.heredocs.clear()
            self._skip_blanks()

    def _sees_keyword(self, *keywords: str) -> str:
        for keyword in keywords:
            end = self.at + len(keyword)
            if self.source.startswith(keyword, self.at) and self.source[end : end + 1] in BREAKS:
                return keyword
        return ""

    def _keyword(self, *keywords: str) -> str:
        self._skip_blanks()
        return self.take(self._sees_keyword(*keywords))

    def _until(self, keyword: str) -> Script:
        script = self.script()
        if not self._keyword(keyword):
            raise self.confusion()
        return script

    def _required_word(self) -> Word:
        self._skip_blanks()
        if not (word := self.word()):
            raise self.confusion()
        return word

    def _pipeline(self) -> Pipeline:
        while self._keyword("!"):
            pass
        pipeline = [self._command()]
        while not self.sees("||") and (pipe := self.take("|&", "|")):
            if pipe == "|&":
                pipeline[-1].redirects.append(Redirect("2", ">&", [Text("1", quoted=False)]))
            self._skip_lines()
            pipeline.append(self._command())
        return pipeline

    def _command(self) -> Command:
        keyword = self._keyword(
            "if", "while", "until", "for", "case", "{", "[[", "function", "time"
        )
        if not (keyword := keyword or self.take("((", "(")):
            return self._simple()
        command = Command(keyword)
        self._compound(command)
        self._skip_blanks()
        while self._redirect(command):
            self._skip_blanks()
        return command

    def _compound(self, command: Command) -> None:
        match command.keyword:
            case "(":
                command.body = self.script()
                self.expect(")")
            case "{":
                command.body = self._until("}")
            case "((":
                command.words = [[self.arithmetic()]]
            case "while" | "until":
                command.body = self._until("do") + self._until("done")
            case "if":
                self._if(command)
            case "for":
                self._for(command)
            case "case":
                self._case(command)
            case "[[":
                self._test(command)
            case "time":
                self._keyword("-p")
                command.body = self._one_pipeline()
            case "function":
                self._required_word()
                self._skip_blanks()
                self.take("()")
                command.body = self._one_pipeline()

    def _one_pipeline(self) -> Script:
        self.descend()
        self._skip_lines()
        pipeline = self._pipeline()
        self.depth -= 1
        return [pipeline]

    def _if(self, command: Command) -> None:
        command.body = self._until("then") + self.script()
        while self._keyword("elif"):
            command.body += self._until("then") + self.script()
        self._keyword("else")
        command.body += self._until("fi")

    def _for(self, command: Command) -> None:
        self._skip_blanks()
        if self.take("(("):
            command.words = [[self.arithmetic()]]
        else:
            name = self.span(NAME_CHARS)
            self._skip_lines()
            values: list[Word] = (
                self._words() if self._keyword("in") else [[Parameter("@", quoted=True)]]
            )
            command.assignments = [(name, values)]
        self._skip_blanks()
        self.take(";")
        self._skip_lines()
        if not self._keyword("do"):
            raise self.confusion()
        command.body = self._until("done")

    def _words(self) -> list[Word]:
        words = []
        self._skip_blanks()
        while word := self.word():
            words.append(word)
            self._skip_blanks()
        return words

    def _case(self, command: Command) -> None:
        command.words = [self._required_word()]
        self._skip_lines()
        self.expect("in")
        self._skip_lines()
        while not self._keyword("esac"):
            self.take("(")
            command.words += self._words()
            while self.take("|"):
                command.words += self._words()
            self.expect(")")
            command.body += self.script()
            self.take(*_CASE_ENDS)
            self._skip_lines()

    def _test(self, command: Command) -> None:
        """Inside `[[ ]]`, what would be redirections and lists are operators."""
        while not self._keyword("]]"):
            if word := self.word():
                command.words.append(word)
            elif self.take("&&", "||"):
                self._skip_lines()
            elif not self.take(*"()<>|") or self.sees(
                "#"
            ):  # In a regular expression, `#` is no comment.
                raise self.confusion()

    def _simple(self) -> Command:
        command = Command()
        while True:
            self._skip_blanks()
            if self._redirect(command) or (not command.words and self._assignment(command)):
                continue
            if not (word := self.word()):
                break
            if self.source[self.at - 1] == "}" and self.sees(
                "<", ">"
            ):  # `{name}>file` sets a variable.
                raise self.confusion()
            command.words.append(word)
        if len(command.words) == 1 and self.take("()"):
            command.keyword = "function"
            command.body = self._one_pipeline()
        if not (command.words or command.assignments or command.redirects):
            raise self.confusion()
        return command

    def _assignment(self, command: Command) -> bool:
        start = self.at
        name = self.span(NAME_CHARS)
        if not (name.isidentifier() and self.take("=", "+=")):
            self.at = start
            return False
        command.assignments.append((name, self._array() if self.take("(") else [self.word()]))
        return True

    def _array(self) -> list[Word]:
        values = []
        self._skip_lines()
        while not self.take(")"):
            if self.sees("["):  # A subscript is evaluated as arithmetic.
                raise self.confusion()
            values.append(self._required_word())
            self._skip_lines()
        if self.peek() not in BREAKS:
            raise self.confusion()
        return values

    def _redirect(self, command: Command) -> bool:
        start = self.at
        descriptor = self.span(DIGITS)
        if (
            self.sees("<(", ">(")
            or (descriptor and self.sees("&"))
            or not (operator := self.take(*_REDIRECTS))
        ):
            self.at = start
            return False
        self._skip_blanks()
        if operator.endswith("&") and self.take("-"):  # Bash ends the word here, whatever follows.
            target: Word = [Text("-", quoted=False)]
        else:
            target = self._required_word()
        command.redirects.append(Redirect(descriptor, operator, target))
        if operator in ("<<", "<<-"):
            self.heredocs.append(command.redirects[-1])
        return True

    def _heredoc(self, redirect: Redirect) -> Word:
        texts = [part for part in redirect.target if isinstance(part, Text)]
        if len(texts) != len(redirect.target):
            raise Objection("a here-document's delimiter holds an expansion")
        delimiter = "".join(part.text for part in texts)
        quoted = any(part.quoted for part in texts)
        lines = []
        while self.peek():
            line = self._line(join=not quoted)
            bare = line.lstrip("\t") if redirect.operator == "<<-" else line
            if delimiter in (line, bare):
                break
            if (
                self.enclosed and bare.startswith(delimiter) and ")" in bare
            ):  # Bash ends the body here too.
                raise Objection("a here-document's delimiter does not stand alone on its line")
            lines.append(bare + "\n")
        body = "".join(lines)
        return [Text(body, quoted=True)] if quoted else _Parser(body, self.depth).quoted("")

    def _line(self, join: bool) -> str:
        pieces: list[str] = []
        while True:
            piece = self.span("\n", inside=False)
            backslashes = len(piece) - len(piece.rstrip("\\"))
            if not (self.take("\n") and join and backslashes % 2):
                return "".join([*pieces, piece])
            pieces.append(piece[:-1])
