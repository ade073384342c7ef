"""Search results: by words at once, and by meaning as soon as the model has read the query."""

from desktop import wording
from desktop.library import Library
from desktop.ui.gallery.page import GalleryPage
from desktop.ui.gallery.sheet import Sheet
from desktop.ui.services.models import Outcome
from desktop.ui.session import Session
from desktop.worker.messages import EmbedQuery, Failed, Finished, Priority, Query

_ADVICE = "Try a place, a month or year, words from a story, or what a photo shows."


class SearchPage(GalleryPage):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Search results")
        self._job = EmbedQuery("")

    def search(self, text: str) -> None:
        models = self._session.models
        models.abandon(self._job)
        self._job = job = EmbedQuery(text)
        self.view.scrollToTop()
        self._find(text, None, "Searching…", "")

        def ask_model(needed: bool) -> None:
            if job is self._job and needed:
                models.submit(job, Priority.SEARCH, answered)
            elif job is self._job:
                self.explain("Nothing found", _ADVICE)

        def answered(outcome: Outcome) -> None:
            if job is not self._job:
                return
            if isinstance(outcome, Finished):
                self._find(text, outcome.result, "Nothing found", _ADVICE)
            elif isinstance(outcome, Failed):
                self.explain("Nothing found", _ADVICE)
                message = f"Only words and dates were searched. {outcome.message}"
                self._session.warned.emit(message, ("Try again", lambda: self.search(text)))

        self._session.desk.ask(lambda library: library.search_needs_meaning(text), ask_model)

    def _find(self, text: str, query: Query | None, title: str, advice: str) -> None:
        def read(library: Library) -> Sheet:
            meaning = (query.vector, query.fingerprint) if query else ()
            photos = library.search(text, *meaning)
            return Sheet().add_photos(photos, f"“{text}”", wording.count(len(photos), "photo"))

        self.follow(read, title, advice)
