"""A plan and the evidence go in, and findings come out. Each folder answers one question.

`check/`    Is the plan valid?
`stale/`    Is it out of date, and does that matter?
`verify/`   Does the work match it?
`landing/`  Has it been carried out?
`branch/`   Does a branch match its plans?
`changes/`  What has changed since a baseline? The others build on this.
"""
