"""Each source has `INSIDE` in the definition that is asked for, and `OUTSIDE` elsewhere."""

import pytest

from planfile.judge.content.definitions import Outline
from planfile.judge.content.languages import language_of

SOURCES = {
    "a.py": (
        "Cart.total",
        "class Order:\n    def total(self):\n        return OUTSIDE\n\nclass Cart:\n    @cached(\n"
        '        INSIDE,\n    )\n    def total(\n        self,\n    ) -> int:\n        return """\n'
        'def x():\nINSIDE"""\n    def other(self):\n        total = self.total(OUTSIDE)\n',
    ),
    "a.js": (
        "res.send",
        "res.send = function send(body) {\n  if (/[{'\"]/.test(body)) return `\n}`\n  INSIDE\n}\n"
        "res.json = function () {\n  send(OUTSIDE)\n  if (x) {}\n}\n",
    ),
    "a.ts": (
        "Cart#total()",
        "export class Cart {\n  /** INSIDE */\n  async total<T>(a: T): Promise<{ n: T }> {\n"
        "    return INSIDE;\n  }\n  other() {\n    this.total(OUTSIDE);\n  }\n}\n",
    ),
    "a.tsx": (
        "Cart",
        "export const Cart = memo(({ a }: Props) => {\n  return <p>It's INSIDE</p>;\n});\n"
        "const page = <Cart a={OUTSIDE} />;\n",
    ),
    "a.go": (
        "(*Cart).Total",
        "func (o Order) Total() int { return OUTSIDE }\n\ntype Cart struct{}\n\n"
        "func (c *Cart) Total(a int,\n\tb int) int {\nagain:\n\treturn INSIDE\n}\n",
    ),
    "b.go": (
        "Parser.Parse",
        "func (p Parser) Parse() { INSIDE }\nfunc (o Other) Parse() { OUTSIDE }\n",
    ),
    "b.py": (
        "cli",
        "x = f(OUTSIDE)\n@option(INSIDE,\n\n        help='')\n@more\ndef cli(): INSIDE\n",
    ),
    "b.js": ("res.set", "res.set =\nres.header = function () {\n  INSIDE\n}\nx = OUTSIDE\n"),
    "b.rb": ("save", "def save\n  INSIDE\nend\ndef save!\n  OUTSIDE\nend\n"),
    "a.rs": (
        "Cart::total",
        "impl<'a> Cart<'a> {\n    #[inline(INSIDE)]\n    pub(crate) fn total<T>(&'a self) -> char\n"
        "    where\n        T: Copy,\n    {\n        '{'; INSIDE\n    }\n}\n"
        "fn total() { OUTSIDE }\n",
    ),
    "A.java": (
        "total",
        "class A {\n  @Override\n  public List<int[]> total(int a) throws Bad {\n    INSIDE;\n  }\n"
        "  int total() { INSIDE; }\n  int other() {\n    return total(OUTSIDE);\n  }\n}\n",
    ),
    "A.cs": (
        "Shop.Cart.Total",
        "namespace Shop;\nclass Cart\n{\n    [Pure(INSIDE)]\n    public int Total(int a)\n    {\n"
        '        return @"\\" + INSIDE;\n    }\n    int Other() => Total(OUTSIDE);\n}\n',
    ),
    "a.c": (
        "total",
        "struct total *next = OUTSIDE;\nstatic INSIDE\ntotal(int (*f)(void))\n{\n#if A\nfail:\n"
        "#endif\n  return INSIDE;\n}\n/* OUTSIDE */\nint main() { total(OUTSIDE); }\n",
    ),
    "a.cpp": (
        "Cart::total",
        "namespace shop {\nint Order::total() { return OUTSIDE; }\n\n"
        "int Cart::total() const noexcept {\n  return INSIDE;\n}\n}\n",
    ),
    "a.rb": (
        "Shop::Cart#empty?",
        "class Cart\n  def empty?\n    <<~TEXT\nend\n    TEXT\n  rescue Bad\n    INSIDE\n  end\n\n"
        "  def other\n    empty? OUTSIDE\n  end\nend\n",
    ),
    "bin/run": (
        "build-all",
        '#!/bin/sh\nbuild-all() {\n  case $1 in a) echo "$(echo "}")" ;; esac\n'
        "  cat <<EOF\n}\nEOF\n"
        "  INSIDE\n}\nbuild-all OUTSIDE\n",
    ),
}


@pytest.mark.parametrize("path", SOURCES)
def test_a_definition_has_its_own_lines_and_no_others(path):
    name, source = SOURCES[path]
    outline = Outline(source, language_of(path, source))
    found = "\n".join(line for d in outline.find(name) for line in outline.lines[d.top : d.end])
    assert (found.count("INSIDE"), found.count("OUTSIDE")) == (source.count("INSIDE"), 0)


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.c", "int total(void) {\n#if A\n if (a) {\n#else\n if (b) {\n#endif\n }\n}\n"),
        ("a.js", "import { total } from 'b'\ntotal(1)\n"),
        ("b.js", "var total = require('total')\ndefine(req, 'total', function () {})\n"),
        ("a.py", "# def total():\nprint('def total():')\n"),
        ("a.rb", "module total\nx = 1\nend\n"),
    ],
)
def test_what_cannot_be_delimited_is_not_guessed(path, source):
    assert Outline(source, language_of(path)).find("total") == []


def test_a_long_comment_after_a_name_is_passed_at_once():
    source = f"total /*{'x' * 200_000}*/;\nint total() {{}}\n"
    assert [each.header for each in Outline(source, "c").find("total")] == [1]
