"""The Celery app. Messages are only hints that the database has work, so losing or repeating one does no harm."""

from celery import Celery
from django.conf import settings
from kombu.transport import memory


class WaitingChannel(memory.Channel):
    """Waits for a message, where kombu's own channel finds none and sleeps through the arrival of the next."""

    def _get(self, queue: str, timeout: float | None = None) -> object:
        return self._queue_for(queue).get(timeout=1)


class InMemory(memory.Transport):
    Channel = WaitingChannel


app = Celery("penmark", include=["gradebook.intake.tasks", "gradebook.retraining.tasks"])
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://localhost/",
    broker_transport=None if settings.REDIS_URL else f"{__name__}:InMemory",
    broker_transport_options=(
        {"socket_connect_timeout": 1, "socket_timeout": 2, "max_retries": 0}
        if settings.REDIS_URL
        else {"polling_interval": 0.001}
    ),
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_publish_retry=False,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1 if settings.REDIS_URL else 0,  # In memory, there is nobody to leave a hint for.
)
app.set_default()  # Otherwise only the thread that imported this module would know the broker.
