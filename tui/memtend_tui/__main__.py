"""`python -m memtend_tui`."""

from memtend_tui.cli.main import main

raise SystemExit(main())
