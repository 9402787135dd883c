"""Each chapter defines `tell(story)`, and adds its own problems. They are told in order of name.

One may also define `after(root, environment)`, to act in the scratch home once all is written.
"""
