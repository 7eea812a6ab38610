"""Plans that other tools wrote, which name their files in free-form Markdown.

`markdown` cuts the text into elements, and `names` finds the paths in them. `reader` rates each
mention of a path, with the help of `headings`, `sentences` and `code_blocks`. `locate` and
`anchors` work out which file is meant, and `mentions` which files change; `files` joins these
steps. The words that count are in `vocabulary`. `places` has each tool's layout, and `completion`
its marks of a finished plan.
"""
