"""Each chapter defines `tell(story)`, and adds its own problems. They are told in order of name."""
