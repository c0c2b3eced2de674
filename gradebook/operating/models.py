from django.db import models


class Worker(models.Model):
    """A worker's heartbeat. One that is stopped on purpose takes its row away, and one that dies leaves it."""

    host = models.CharField(max_length=255)
    supervisor = models.PositiveIntegerField()  # The id of the process that restarts it.
    on_gpu = models.BooleanField()
    threads = models.PositiveSmallIntegerField()
    busy = models.BooleanField(default=False)
    restarts = models.PositiveIntegerField(default=0)
    trouble = models.CharField(max_length=200, blank=True)  # What is keeping it from marking.
    started = models.DateTimeField()
    seen = models.DateTimeField()

    class Meta:
        ordering = ["host", "supervisor"]
        constraints = [models.UniqueConstraint(fields=["host", "supervisor"], name="each_worker_once")]

    def __str__(self) -> str:
        return self.host


class Draft(models.Model):
    """A file that was stored lately. If a crash came before its record was saved, only this row knows of it."""

    name = models.CharField(max_length=255)
    stored = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
