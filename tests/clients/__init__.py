"""Real agent programs, run against a mock model with no network. `.ci/clients` compares them with our loaders.

Another check reuses the parts in this order: `packages = install()`, which needs the network; `isolate()`, which
starts the program again without it; then `with MockModel() as model: run(name, Machine(folder), model, packages)`.
"""
