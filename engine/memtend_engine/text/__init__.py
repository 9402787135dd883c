"""Text to values with positions, and back: encodings, headers, Markdown blocks, sentences, links and secrets."""
