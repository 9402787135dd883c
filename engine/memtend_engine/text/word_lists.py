"""Each list of words that more than one pattern needs.

A list is a choice for a regular expression, in lower case and with no group around it: write `rf"\\b(?:{RETIRED})\\b"`.
Each holds only the words that are safe wherever it is used. A pattern that can afford more adds them beside the list.
"""

# What no longer holds.
OUTDATED = "deprecated|obsolete|outdated|retired"
SUPERSEDED = "super[sc]eded"
RETIRED = f"{SUPERSEDED}|{OUTDATED}"
REMOVED = "removed|deleted|dropped|gone|no longer"

# How far a piece of work has come.
BUILT = "built|implemented|written|created|added|started"
DELIVERED = "deployed|released|shipped"
LANDED = "merged|landed"
DONE = f"done|complete|completed|finished|closed|resolved|fixed|{LANDED}|{DELIVERED}"
OPEN = "planned|pending|blocked|todo|wip"

# Orders and prohibitions.
DO_NOT = "never|do not|don['’]t|must not"
ORDER = f"always|{DO_NOT}|must"
ADVICE = "avoid|prefer|beware|remember"
FORBIDDEN = "forbidden|prohibited|banned"
LIMITING = "if|when|while|only|unless|until|before|after|except|than|or|may|might|was|were"
