from desktop.worker.messages import Priority
from engine.errors import AlbumtaleError


def progress(user):
    return user.texts(user.window.activity)


def test_progress_pause_restart_and_the_end(user, worker):
    worker.held = True
    user.click("Write all stories")
    assert list(worker.queue.values()) == [Priority.BACKLOG]
    worker.run()
    user.rest()
    assert "2 of 3" in progress(user) and "minute left" in progress(user)
    user.click("Pause")
    assert not worker.queue
    user.restart()
    assert "paused" in progress(user) and not worker.queue
    user.click("Resume")
    worker.held = False
    user.restart()
    user.until(lambda: "All your stories are written" in user.message)
    assert user.cards() == ["Take 1", "Take 2", "Take 3"]
    assert not user.window.activity.isVisible()


def test_cancel_is_for_good(user, worker):
    worker.held = True
    user.click("Write all stories")
    user.click("Cancel")
    user.restart()
    assert not worker.queue and not progress(user)


def test_the_story_on_screen_goes_first_and_is_written_once(user, worker):
    worker.held = True
    user.click("Write all stories")
    behind = worker.next
    user.click_tile(0)
    assert worker.queue == {behind: Priority.BACKLOG, worker.next: Priority.ON_SCREEN}
    user.press("Esc")
    user.click_tile(1)
    assert len(worker.queue) == 2 and worker.next.stream_id == behind.stream_ids[1]
    while worker.queue:
        worker.run()
        user.rest()
    assert len(worker.requests) == len(user.library.stories.ids()) == 3


def test_a_worker_that_keeps_failing_pauses_it(user, worker):
    worker.failure = "The models stopped unexpectedly."
    user.click("Write all stories")
    user.until(lambda: user.message == "Writing is paused. The models stopped unexpectedly.")
    worker.failure = None
    user.click("Try again")
    user.until(lambda: len(user.library.stories.ids()) == 3)


def test_a_story_that_was_stopped_is_not_called_written(user, worker):
    worker.held = True
    user.click("Write all stories")
    user.click_tile(0)
    user.click("Stop")
    while worker.queue:
        worker.run()
        user.rest()
    assert len(user.library.streams.unwritten()) == 1
    assert user.message == "Wrote 2 stories. That leaves 1 story unwritten."


def test_one_bad_story_does_not_cost_the_rest_of_its_batch(user, worker, monkeypatch):
    def write(request, on_draft, usual=worker.write):
        if request.shots[0].taken.year == 2022:
            raise AlbumtaleError("A photo is unreadable.")
        return usual(request, on_draft)

    monkeypatch.setattr(worker, "write", write)
    user.click("Write all stories")
    user.until(lambda: user.message == "1 story could not be written. A photo is unreadable.")
    assert len(user.library.stories.ids()) == 2
