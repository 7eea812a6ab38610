"""OpenCode. Its hooks are a plugin, `templates/plugins/opencode.js`, which only passes events on.

The hook gets a call's `input` and `output`, its `session`, and the `window` that this belongs to.
With a prompt comes the reply `before` it, and at a turn's end its `first` and `last` message. The
hook answers with what the plugin is to do: new `output` fields, a `toast`, or a `message` to post.

planfile's note after a turn is a message of its own. So undoing that turn takes two `/undo`s, the
first of which leaves the note in the input field, and `opencode run` does not print the note.

OpenCode offers Claude Code's skills to its agent, but runs none of Claude Code's hooks.
"""
