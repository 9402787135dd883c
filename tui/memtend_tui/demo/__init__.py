"""An invented workspace with believable problems, for `memtend demo`, the screenshots and the tests."""
