"""Making a store small again: what could be retired, what that would save, and acting on many memories at once."""
