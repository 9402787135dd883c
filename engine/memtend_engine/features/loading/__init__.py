"""Instructions that do not reach the agent, because a harness cuts them, misreads them or never finds them."""
