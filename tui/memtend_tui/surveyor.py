"""Surveying the machine in the background: every site quickly, then each in full."""

import threading
from collections.abc import Callable

from memtend_engine.errors import Refusal
from memtend_engine.features.machine.preferences import SharedPreference
from memtend_engine.machine import Survey, UserLevel, sites_around, survey
from memtend_engine.model.project import Project, Site


class _Stopped(Exception):
    pass


class Surveyor:
    """The screen reads these attributes when `changed` is called. Each is replaced whole, never altered."""

    def __init__(self, here: Project, changed: Callable[[], object]) -> None:
        self.sites: list[Site] = []
        self.surveys: dict[Site, Survey] = {}
        self.offers: list[SharedPreference] = []
        self.doing = "looking for stores…"
        self._here, self._changed, self._stopped = here, changed, False

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        self._stopped = True

    def _progress(self, *_: object) -> None:
        if self._stopped:
            raise _Stopped

    def _run(self) -> None:
        try:
            self.sites = sites_around(self._here)
            self._survey(self.sites, "reading", quick=True)
            self.offers = UserLevel(self._here).offers(list(self.surveys.values()))
            worth = sorted((one for one in self.surveys.values() if one.is_worth_listing), key=lambda one: one.rank)
            self._survey([one.site for one in worth], "checking", quick=False)
            self.doing = ""
        except _Stopped:
            return
        except Refusal as refusal:
            self.doing = str(refusal)
        self._changed()

    def _survey(self, sites: list[Site], verb: str, *, quick: bool) -> None:
        for done, site in enumerate(sites):
            self.doing = f"{verb} {done + 1}/{len(sites)}…"
            self._changed()
            try:
                found = survey(site, quick=quick, progress=self._progress)
            except _Stopped:
                raise
            except Exception as error:  # one project's failure must not hide the others
                found = Survey(site, problem=f"The scan failed: {error!r}")
            self.surveys = {**self.surveys, site: found}
