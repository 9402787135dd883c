"""The files that are tidied. Skills and automations are left out, since they can grant tools and run programs."""

from memtend_engine.model import KNOWLEDGE, Role

TIDIED = (Role.INDEX, Role.INSTRUCTIONS, *sorted(KNOWLEDGE))
