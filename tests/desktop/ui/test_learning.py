"""The "Learn my style" page."""

import multiprocessing

import pytest

from desktop.learning.shelf import Shelf
from desktop.ui.learning.comparison import Comparison
from desktop.worker import messages as m
from desktop.worker.client import ModelWorker
from tests.desktop.ui.fake_worker import FakeWorker
from tests.own_stories import write_own_stories


@pytest.fixture
def trainer():
    """Stands in for the worker that training gets."""
    trainer = FakeWorker()
    trainer.held = True
    return trainer


@pytest.fixture
def author(newcomer, worker, trainer, tmp_path, monkeypatch):
    """Has written ten stories, and opened the page."""
    monkeypatch.setattr("desktop.ui.session.Session.scan", lambda *_: None)
    write_own_stories(newcomer.library, tmp_path / "photos")
    newcomer.workers = [worker, trainer]
    newcomer.worker = lambda *args: newcomer.workers.pop(0)(*args)
    newcomer.start().click("Learn my style")
    newcomer.page = newcomer.window.browser.page
    return newcomer


def test_it_says_how_many_more_stories_it_needs(user):
    user.click("Learn my style")
    user.until(lambda: "needs 10 more stories" in user.texts())
    assert not user.window.browser.page.start.isEnabled()


def test_progress_shows_everywhere_and_can_be_cancelled(author, trainer, monkeypatch):
    monkeypatch.setattr("desktop.ui.learning.learner._ENOUGH_TO_TELL", 0)
    author.click("Learn")
    for share, loss in ((0.2, 3.0), (0.5, 2.0)):
        trainer.notify(m.Advanced(trainer.next, "Learning your style", share, loss))
    author.rest()
    assert (author.page.bar.value(), author.page.curve.losses) == (50, [3.0, 2.0])
    assert not author.page.curve.grab().isNull()
    author.window.go("timeline")
    assert "Learning your style  ·  under a minute left" in author.texts()
    author.menu("Story", "Learn my style")
    author.click("Cancel", author.page)
    assert trainer.closed
    assert author.page.start.isVisible()
    assert author.session.preferences["writer"] == "narrator"


def test_a_failure_is_told(author, trainer):
    author.click("Learn")
    trainer.failure = "The disk is full."
    trainer.run()
    author.until(lambda: author.message == "The disk is full.")
    assert author.page.start.isVisible()


def test_learning_ends_with_a_comparison_and_a_new_writer(author, tiny_models, tmp_path):
    author.workers = [ModelWorker]
    author.session.preferences.set("writer", str(tiny_models))
    author.type(author.page.name, "<b>Diary & co")
    author.until(lambda: author.page.result.isVisible() or author.message, seconds=180)
    author.until(lambda: len(author.page.findChildren(Comparison)) == 2)
    report = author.session.learner.report
    assert report.verdict.samples[0].after.sentences[0] in author.texts()
    assert len(author.page.curve.losses) == 40
    assert multiprocessing.active_children() == []
    author.until(lambda: author.texts().count("<b>Diary & co") >= 2)
    expected = report.name if report.switched else str(tiny_models)
    author.until(lambda: author.session.preferences["writer"] == expected)

    author.library.hiding.hide_path(tmp_path / "photos")
    author.until(lambda: not any(x.isVisible() for x in author.page.findChildren(Comparison)))


def test_adding_using_and_deleting_a_writer(author, tiny_models):
    shelf, preferences = Shelf(author.library.folder), author.session.preferences
    with shelf.workshop() as workshop:
        shelf.keep(tiny_models, workshop, "diary", voice="I")
    author.click("Add a trained writer…")
    author.pick_file(tiny_models)
    author.until(lambda: "diary" in author.texts() and shelf.find("writer"))
    author.click("Use diary")
    assert (preferences["writer"], preferences["voice"]) == ("diary", "I")
    author.click("Delete diary")
    author.click("Delete", author.dialog)
    author.until(lambda: preferences["writer"] == "narrator")
    assert [kept.name for kept in shelf.all()] == ["writer"]


def test_training_starts_on_the_chosen_folder(author, trainer, tmp_path):
    author.click("Choose its folder…")
    author.pick_file(tmp_path)
    assert trainer.next == m.Train("tavst", tmp_path, small=True)
    run = Shelf(author.library.folder).run_folder("any")
    run.mkdir(parents=True)
    author.click("Cancel", author.page)
    author.until(lambda: "Unfinished training" in author.texts())
    author.click("Discard…")
    author.click("Discard", author.dialog)
    assert not run.exists()
