"""Instructions that do not reach the agent, because a harness cuts them or cannot follow an import."""
