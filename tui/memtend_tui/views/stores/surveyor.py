"""Surveying the machine in the background: every site quickly, then each in full."""

from collections.abc import Callable

from memtend_engine import Refusal
from memtend_engine.features.stores import SharedPreference
from memtend_engine.machine import Survey, UserLevel, find_sites, survey
from memtend_engine.model import Project, Site
from memtend_tui.jobs import Cancelled, Job


class Surveyor:
    """The screen reads these attributes when `changed` is called. Each is replaced whole, never altered."""

    def __init__(self, here: Project, changed: Callable[[], object]) -> None:
        self.sites: list[Site] = []
        self.surveys: dict[Site, Survey] = {}
        self.offers: list[SharedPreference] = []
        self.doing = "looking for stores…"
        self._here, self._changed = here, changed
        self._job: Job | None = None

    def start(self) -> None:
        self._job = Job(self._run)

    def stop(self) -> None:
        if self._job:
            self._job.cancel()

    def _run(self, job: Job) -> None:
        try:
            self.sites = find_sites(self._here)
            self._survey(job, self.sites, "reading", quick=True)
            self.offers = UserLevel(self._here).offers(list(self.surveys.values()))
            worth = sorted((one for one in self.surveys.values() if one.is_worth_listing), key=lambda one: one.rank)
            self._survey(job, [one.site for one in worth], "checking", quick=False)
            self.doing = ""
        except Refusal as refusal:
            self.doing = str(refusal)
        self._changed()

    def _survey(self, job: Job, sites: list[Site], verb: str, *, quick: bool) -> None:
        for done, site in enumerate(sites):
            self.doing = f"{verb} {done + 1}/{len(sites)}…"
            self._changed()
            try:
                found = survey(site, quick=quick, progress=job.check)
            except Cancelled:
                raise
            except Exception as error:  # one project's failure must not hide the others
                found = Survey(site, problem=f"The scan failed: {error!r}")
            self.surveys = {**self.surveys, site: found}
