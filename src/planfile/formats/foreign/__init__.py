"""Plans that other tools wrote, which name their files in free-form Markdown.

`markdown` cuts the text into elements, and `names` finds the paths in them. `reader` rates each
mention of a path, with the help of `headings`, `sentences` and `code_blocks`. `locate` and
`anchors` work out which file is meant, and `mentions` which files change; `files` joins these
steps. The words that count are in `vocabulary`. `places` has each tool's layout, and `completion`
its marks of a finished plan.

One reader serves all dialects. Each of these additions is one entry in a table:

- A word: `vocabulary`, where a verb of editing goes in `EDIT`. A language: `languages`.
- A heading: `headings`. A section whose files are only cited goes in `_BACKGROUND`.
- A file extension: `_EXTENSIONS` in `names`.
- A tool: a `Dialect` with the headings of its template, and a `Place` with its globs.
- A tool's mark of completion: `_RECORDS` in `completion`.

A file's action is `create` or `delete` where the words say so, and otherwise `modify`. Words that
fit either ("Write a test in `a.py`") mean `create` if there is no such file, and so does an entry
in a declared list.

Known errors, in addition to those in docs/other-plans.md:

- A new folder is placed at the root if the plan starts some paths there and some elsewhere:
  `queries/a.py` for `src/queries/a.py`.
- Commands in a quoted document count as the plan's own: `git add CHANGELOG.md` in a skill's text.
- A name that only qualifies another word counts as changed: "Remove the `notes.md` export".
- A change that only a passing remark adds to a list of files is missed: "`a.css` removal".
- A folder that the plan says its paths start from is not heeded: "Paths are relative to `web/`".
"""
