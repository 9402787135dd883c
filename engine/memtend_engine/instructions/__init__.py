"""Instruction files: what each harness loads, which file a new instruction goes to, and who owns a section."""
