"""Bash's grammar, as far as agents use it. The rest is denied, never guessed at.

The rest includes functions, `${!name}`, `${name@P}`, `$[ ]`, computed subscripts, and single quotes
or parentheses inside `${ }`. It also includes zsh's `${name::=value}`, `$=name`, `$~name`, and
`$name[...]` with more than numbers in it.
"""

from .denials import Denied
from .scanner import DIGITS, NAME_CHARS, Scanner
from .syntax import (
    MAX_DEPTH,
    Arithmetic,
    Command,
    Parameter,
    Part,
    Pipeline,
    Redirect,
    Script,
    Substitution,
    Text,
    Word,
)

_WORD_ENDS = " \t\n;&|<>()"
_OPENERS = ("if", "while", "until", "for", "case", "{", "[[", "function", "time")
_CLOSERS = ("then", "elif", "else", "fi", "do", "done", "esac", "}")
# In these three, an operator comes before the shorter ones that it starts with.
_CASE_ENDS = (";;&", ";;", ";&")
_REDIRECTS = ("<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">&", ">|", ">")
_PARAMETER_OPERATORS = (":-", ":+", ":?", ":=", "##", "%%", *"-+?=#%/^,:")
_ANSI_C_ESCAPES = dict(zip("abefnrtv\\'\"?", "\a\b\x1b\f\n\r\t\v\\'\"?", strict=True))


def parse(source: str, depth: int = 0) -> Script:
    """The tree of `source`, which is itself `depth` levels inside another script."""
    parser = _Parser(source, depth)
    script = parser.script()
    if parser.peek():
        raise parser.syntax_error()
    return script


class _Parser(Scanner):
    """A recursive descent parser. A method that is named after a construct reads one."""

    def __init__(self, source: str, depth: int) -> None:
        super().__init__(source)
        self.depth = depth
        self.pending_heredocs: list[Redirect] = []  # Their bodies start on the next line.
        self.in_substitution = False

    def _descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Denied(f"it is nested more than {MAX_DEPTH} levels deep")

    def _skip_blanks(self) -> None:
        while self.take_while(" \t") or self.take("\\\n"):
            pass
        if self.at("#"):
            self.take_until("\n")

    def _skip_lines(self) -> None:
        self._skip_blanks()
        while self.take("\n"):
            for redirect in self.pending_heredocs:
                redirect.target[:] = self._heredoc_body(redirect)
            self.pending_heredocs.clear()
            self._skip_blanks()

    def _peek_keyword(self, *keywords: str) -> str:
        for keyword in keywords:
            end = self.position + len(keyword)
            if self.source[end : end + 1] in _WORD_ENDS and self.at(keyword):
                return keyword
        return ""

    def _take_keyword(self, *keywords: str) -> str:
        self._skip_blanks()
        return self.take(self._peek_keyword(*keywords))

    # Commands

    def script(self) -> Script:
        """Pipelines, up to whatever closes the construct that they are in."""
        self._descend()
        script = []
        self._skip_lines()
        while self.peek() and not self.at(")", *_CASE_ENDS) and not self._peek_keyword(*_CLOSERS):
            script.append(self._pipeline())
            if self.at(*_CASE_ENDS) or not (self.at("\n") or self.take("&&", "||", ";", "&")):
                break
            self._skip_lines()
        self.depth -= 1
        return script

    def _script_until(self, keyword: str) -> Script:
        script = self.script()
        if not self._take_keyword(keyword):
            raise self.syntax_error()
        return script

    def _script_of_one_pipeline(self) -> Script:
        self._descend()
        self._skip_lines()
        pipeline = self._pipeline()
        self.depth -= 1
        return [pipeline]

    def _pipeline(self) -> Pipeline:
        while self._take_keyword("!"):
            pass
        pipeline = [self._command()]
        while not self.at("||") and self.take("|"):
            if self.take("&"):
                pipeline[-1].redirects.append(Redirect("2", ">&", [Text("1")]))
            self._skip_lines()
            pipeline.append(self._command())
        return pipeline

    def _command(self) -> Command:
        command = Command(self._take_keyword(*_OPENERS) or self.take("((", "("))
        match command.keyword:
            case "":
                return self._simple_command(command)
            case "(":
                command.body = self.script()
                self.expect(")")
            case "{":
                command.body = self._script_until("}")
            case "((":
                command.words = [[self._arithmetic()]]
            case "while" | "until":
                command.body = self._script_until("do") + self._script_until("done")
            case "if":
                command.body = self._if()
            case "for":
                self._for(command)
            case "case":
                self._case(command)
            case "[[":
                command.words = self._conditional()
            case "time":
                self._take_keyword("-p")
                command.body = self._script_of_one_pipeline()
            case "function":
                self._required_word()
                self._skip_blanks()
                self.take("()")
                command.body = self._script_of_one_pipeline()
        while self._redirect(command):
            pass
        return command

    def _if(self) -> Script:
        body = self._script_until("then") + self.script()
        while self._take_keyword("elif"):
            body += self._script_until("then") + self.script()
        self._take_keyword("else")
        return body + self._script_until("fi")

    def _for(self, command: Command) -> None:
        self._skip_blanks()
        if self.take("(("):
            command.words = [[self._arithmetic()]]
        else:
            name = self.take_while(NAME_CHARS)
            self._skip_lines()
            values: list[Word] = [[Parameter(name="@", operand=[])]]
            if self._take_keyword("in"):
                values = self._words()
            command.assignments = [(name, values)]
        self._skip_blanks()
        self.take(";")
        self._skip_lines()
        if not self._take_keyword("do"):
            raise self.syntax_error()
        command.body = self._script_until("done")

    def _case(self, command: Command) -> None:
        command.words = [self._required_word()]
        self._skip_lines()
        self.expect("in")
        self._skip_lines()
        while not self._take_keyword("esac"):
            self.take("(")
            command.words += self._words()
            while self.take("|"):
                command.words += self._words()
            self.expect(")")
            command.body += self.script()
            self.take(*_CASE_ENDS)
            self._skip_lines()

    def _conditional(self) -> list[Word]:
        """The words of `[[ ]]`, where what would be redirections and lists are operators."""
        words = []
        while not self._take_keyword("]]"):
            word = self._word()
            if word:
                words.append(word)
            elif self.take("&&", "||"):
                self._skip_lines()
            elif not self.take(*"()<>|") or self.at("#"):  # In a regex, `#` starts no comment.
                raise self.syntax_error()
        return words

    def _simple_command(self, command: Command) -> Command:
        while True:
            if self._redirect(command) or (not command.words and self._assignment(command)):
                continue
            word = self._word()
            if not word:
                break
            if self.source[self.position - 1] == "}" and self.at("<", ">"):
                raise self.syntax_error()  # `{name}>file` sets a variable.
            command.words.append(word)
        if len(command.words) == 1 and self.take("()"):
            command.keyword = "function"
            command.body = self._script_of_one_pipeline()
        if not (command.words or command.assignments or command.redirects):
            raise self.syntax_error()
        return command

    def _assignment(self, command: Command) -> bool:
        """Add an assignment to `command`, if one stands here."""
        start = self.position
        name = self.take_while(NAME_CHARS)
        if not (name.isidentifier() and self.take("=", "+=")):
            self.position = start
            return False
        values = self._array() if self.take("(") else [self._word()]
        command.assignments.append((name, values))
        return True

    def _array(self) -> list[Word]:
        values = []
        self._skip_lines()
        while not self.take(")"):
            if self.at("["):  # A subscript is evaluated as arithmetic.
                raise self.syntax_error()
            values.append(self._required_word())
            self._skip_lines()
        if self.peek() not in _WORD_ENDS:
            raise self.syntax_error()
        return values

    # Redirections

    def _redirect(self, command: Command) -> bool:
        """Skip blanks, and add a redirection to `command` if one follows."""
        self._skip_blanks()
        start = self.position
        descriptor = self.take_while(DIGITS)
        if not self.at(*_REDIRECTS) or self.at("<(", ">(") or (descriptor and self.at("&")):
            self.position = start
            return False
        operator = self.take(*_REDIRECTS)
        self._skip_blanks()
        if operator.endswith("&") and self.take("-"):  # Bash ends the word here, whatever follows.
            target: Word = [Text("-")]
        else:
            target = self._required_word()
        redirect = Redirect(descriptor, operator, target)
        command.redirects.append(redirect)
        if operator in ("<<", "<<-"):
            self.pending_heredocs.append(redirect)
        return True

    def _heredoc_body(self, redirect: Redirect) -> Word:
        texts = [part for part in redirect.target if isinstance(part, Text)]
        if len(texts) != len(redirect.target):
            raise Denied("a here-document's delimiter contains an expansion")
        delimiter = "".join(part.text for part in texts)
        is_literal = any(part.quoted for part in texts)
        indent = "\t" if redirect.operator == "<<-" else ""
        body = ""
        while self.peek():
            raw_line = self._line(join_continued=not is_literal)
            line = raw_line.lstrip(indent)
            if delimiter in (raw_line, line):
                break
            if self.in_substitution and line.startswith(delimiter) and ")" in line:
                # Bash ends the body here too.
                raise Denied("a here-document's delimiter is not alone on its line")
            body += line + "\n"
        if is_literal:
            return [Text(body)]
        return _Parser(body, self.depth)._quoted_until("")

    def _line(self, join_continued: bool) -> str:
        line = ""
        while True:
            piece = self.take_until("\n")
            backslashes = len(piece) - len(piece.rstrip("\\"))
            if not (self.take("\n") and join_continued and backslashes % 2):
                return line + piece
            line += piece[:-1]

    # Words

    def _words(self) -> list[Word]:
        words = []
        self._skip_blanks()
        while self.peek() not in _WORD_ENDS or self.at("<(", ">("):
            words.append(self._word())
            self._skip_blanks()
        return words

    def _required_word(self) -> Word:
        self._skip_blanks()
        word = self._word()
        if not word:
            raise self.syntax_error()
        return word

    def _word(self) -> Word:
        """The word that starts here, which is empty if none does."""
        parts: Word = []
        while self.peek() not in _WORD_ENDS or self.at("<(", ">("):
            if not self.at(*"\\'\"$`<>"):
                parts.append(Text(self.take_until(_WORD_ENDS + "\\'\"$`"), quoted=False))
            elif self.take("\\\n"):
                continue
            elif self.take("\\"):
                parts.append(Text(self.next_char()))
            elif self.take("'"):
                parts.append(Text(self.take_until("'")))
                self.expect("'")
            elif self.take("$'"):
                parts.append(self._ansi_c_string())
            elif self.take('"', '$"'):
                parts += self._quoted_until('"')
                self.expect('"')
            elif self.at("<(", ">("):
                parts.append(self._substitution(quoted=True))
            else:
                parts.append(self._expansion(quoted=False))
        return parts

    def _quoted_until(self, ends: str) -> Word:
        """Text as between double quotes, up to one of the characters `ends`."""
        special = ends + "\\$`"
        parts: Word = [Text("")]
        while self.peek() not in ends:
            if self.at("$", "`"):
                parts.append(self._expansion(quoted=True))
            elif self.take("\\\n"):
                continue
            elif self.take("\\"):
                parts.append(Text(self._escaped_char(special)))
            else:
                parts.append(Text(self.take_until(special)))
        return parts

    def _escaped_char(self, special: str) -> str:
        """The character after a backslash. The backslash stays unless the character is special."""
        char = self.next_char()
        return char if char in special else "\\" + char

    def _ansi_c_string(self) -> Part:
        """The rest of `$'...'`."""
        text = self.take_until("'\\")
        is_decoded = True
        while self.take("\\"):
            char = self.next_char()
            is_decoded &= char in _ANSI_C_ESCAPES
            text += _ANSI_C_ESCAPES.get(char, "") + self.take_until("'\\")
        self.expect("'")
        if not is_decoded:  # As with `\x2d`. A parameter without a name stands for unknown text.
            return Parameter(name="", operand=[])
        return Text(text)

    def _expansion(self, quoted: bool) -> Part:
        if self.take("`"):
            return self._backticks(quoted)
        if self.take("$(("):
            return self._arithmetic()
        if self.at("$("):
            return self._substitution(quoted)
        if self.take("${"):
            return self._braced_parameter(quoted)
        if self.at("$["):
            raise self.syntax_error()
        self.expect("$")
        name = self.take(*"@*#?$!-", *DIGITS) or self.take_while(NAME_CHARS)
        if self.at("\\\n"):  # Bash joins the lines first, so the expansion may go on.
            raise self.syntax_error()
        if self._at_zsh_expansion(name):
            raise self.syntax_error()
        if not name:
            return Text("$", quoted=quoted)
        return Parameter(name=name, operand=[], quoted=quoted)

    def _at_zsh_expansion(self, name: str) -> bool:
        """Whether zsh expands what bash takes for text after `$name`: `$=a`, `$~a` or `$a[b=1]`."""
        ahead = Scanner(self.source)
        ahead.position = self.position
        if not name:
            return bool(ahead.take_while("=~^") and ahead.take_while(NAME_CHARS))
        if not ahead.take("["):
            return False
        ahead.take_while(DIGITS + "-,@*")
        return not ahead.at("]")

    def _substitution(self, quoted: bool) -> Substitution:
        opener = self.take("$(", "<(", ">(")
        outer_state = self.pending_heredocs, self.in_substitution
        self.pending_heredocs, self.in_substitution = [], True
        script = self.script()
        if self.pending_heredocs:
            raise self.syntax_error()
        self.expect(")")
        self.pending_heredocs, self.in_substitution = outer_state
        return Substitution(opener, script, quoted)

    def _backticks(self, quoted: bool) -> Substitution:
        source = self.take_until("`\\")
        while self.at("\\"):
            if self.at('\\"', "\\\n"):  # What these mean depends on what surrounds the backticks.
                raise self.syntax_error()
            self.expect("\\")
            source += self._escaped_char("\\$`") + self.take_until("`\\")
        self.expect("`")
        return Substitution("$(", parse(source, self.depth), quoted)

    def _braced_parameter(self, quoted: bool) -> Parameter:
        is_length = not self.at("#}") and self.take("#")
        name = self.take_while(NAME_CHARS) or self.take(*"@*#?")
        if not name:
            raise self.syntax_error()
        if self.take("["):
            if self.take("@"):
                quoted = False  # Like an unquoted expansion, it gives any number of words.
            elif not self.take("*"):
                self.take_while(DIGITS + "-")
            self.expect("]")
        if self.at("::="):  # To zsh, this is an assignment.
            raise self.syntax_error()
        operator = "length" if is_length else self.take(*_PARAMETER_OPERATORS)
        operand: Word = []
        if operator in _PARAMETER_OPERATORS:
            operand = self._parameter_operand()
        self.expect("}")
        return Parameter(name, operand, operator, quoted)

    def _parameter_operand(self) -> Word:
        """The `x` of `${name:-x}`. It stops at a single quote, whose meaning there varies."""
        self._descend()
        parts = self._quoted_until("}'\"(")
        while self.take('"'):
            parts += self._quoted_until('"')
            self.expect('"')
            parts += self._quoted_until("}'\"(")
        self.depth -= 1
        return parts

    def _arithmetic(self) -> Arithmetic:
        """The expression from here to its `))`."""
        self._descend()
        parts = self._quoted_until("()'\"")
        unclosed = 0
        while self.at("(") or (unclosed and self.at(")")):
            unclosed += self.at("(") - self.at(")")
            parts.append(Text(self.next_char()))
            parts += self._quoted_until("()'\"")
        self.expect("))")
        self.depth -= 1
        return Arithmetic(parts)
