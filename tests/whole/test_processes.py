import re
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import requests

from benchmarks.live import Teacher, ask, penmark, printed, setup_link, worker_of
from benchmarks.services import wait_until
from recognition.training.pen import Hand
from tests.whole.sheets import photographed

WORDS = ["knee", "rabbit", "friend"]
DROP_CONNECTIONS = """
    select pg_terminate_backend(pid) from pg_stat_activity
    where backend_type = 'client backend' and pid != pg_backend_pid()
"""


def pile(teacher, size):
    """The assignment's path, and a photo of each sheet with one misspelling on it."""
    assignment = teacher.set_test([f"Child {chr(65 + at)}" for at in range(size)], WORDS)
    inks = [Hand(3).write(word, np.random.default_rng(0)) for word in ("knee", "rabit", "friend")]
    return assignment, photographed(teacher.get(f"{assignment}sheets.pdf").content, [inks] * size)


def mark(teacher, photos):
    batch = teacher.new_batch()
    with ThreadPoolExecutor(4) as senders:
        list(senders.map(lambda photo: teacher.send(batch, "photo.jpg", photo), photos))
    return batch


def test_a_school_marks_through_postgresql_redis_and_separate_workers(postgres, redis, tmp_path):
    school = {"data": tmp_path, "env": {"DATABASE_URL": postgres, "REDIS_URL": redis.url}}
    with penmark("serve", "--port", "0", "--no-worker", **school) as server:
        teacher = Teacher(setup_link(server))
        assignment, photos = pile(teacher, 8)
        batch = mark(teacher, [photos[0], *photos[:6]])
        assert redis.ask("llen", "celery") == "7"
        with penmark("worker", **school), penmark("worker", **school):
            assert "6 pages marked" in teacher.wait_for(batch)
            ask(DROP_CONNECTIONS, **school)
            redis.kill()
            batch = mark(teacher, photos[6:])
            redis.start()
            assert "2 pages marked" in teacher.wait_for(batch)
        assert teacher.get(assignment).text.count("<b>2</b> / 3") == 8

        wrong = ask("select id, version from gradebook_answer where outcome = 'wrong'", **school)
        decision = {"action": "accept-all", "text": "rabit", "answer": "{}:{}".format(*wrong[0])}
        teacher.post(f"{assignment}review/settle/", decision)
        assert teacher.get(assignment).text.count("<b>3</b> / 3") == 8
        for path in ("/", "/tray/", "/classes/1/", "/worksheets/", "/work/1/", f"{assignment}review/"):
            assert teacher.get(path).ok


def test_serve_restarts_its_worker_keeps_the_reader_out_of_the_web_and_leaves_no_orphan(tmp_path):
    with penmark("serve", "--port", "0", data=tmp_path) as server:
        teacher = Teacher(setup_link(server))
        _, photos = pile(teacher, 2)
        worker_of(server).kill()
        assert "2 pages marked" in teacher.wait_for(mark(teacher, photos))
        web, worker = psutil.Process(server.pid), worker_of(server)
        assert not [each.path for each in web.memory_maps() if re.search("torch|onnxruntime|cv2|pdfium", each.path)]
        assert not [each.path for each in worker.memory_maps() if "libtorch" in each.path]
        assert {each.laddr.ip for each in web.net_connections() if each.status == "LISTEN"} == {"127.0.0.1"}
        server.kill()
        wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


def test_the_demo_marks_its_newest_test_first_and_leaves_real_data_alone(tmp_path):
    with penmark("demo", "--port", "0", data=tmp_path, env={"DATABASE_URL": "sqlite:////not/for/the/demo"}) as demo:
        site, password = printed(demo, r"http://[\d.:]+\d"), printed(demo, r"(?<=password )\w+")
        with requests.Session() as visitor:
            visitor.trust_env = False
            token = visitor.get(f"{site}/sign-in/").cookies["csrftoken"]
            visitor.post(f"{site}/sign-in/", {"username": "demo", "password": password, "csrfmiddlewaretoken": token})
            wait_until(lambda: "</b> / 12" in visitor.get(f"{site}/assignments/9/").text)
            oldest = visitor.get(f"{site}/assignments/1/").text
            assert "synthetic" in oldest
            assert "</b> / 12" not in oldest
            wait_until(lambda: visitor.get(f"{site}/demo/photos.zip").content.startswith(b"PK"))
    assert list(tmp_path.iterdir()) == []


def test_the_wheel_serves_and_marks_away_from_the_checkout(tmp_path, monkeypatch):
    root = Path(__file__).parents[2]
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=root, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    monkeypatch.chdir(tmp_path)
    with penmark("serve", "--port", "0", data=tmp_path / "data", env={"PYTHONPATH": str(tmp_path / "site")}) as server:
        teacher = Teacher(setup_link(server))
        assert "1 page marked" in teacher.wait_for(mark(teacher, pile(teacher, 1)[1]))
        for path in ("css/base.css", "typefaces/Andika-Regular.ttf", "django_htmx/htmx-2.min.js"):
            assert teacher.get(f"/static/{path}").content
        (tmp_path / "site/penmark/static/icon.svg").write_text("from the wheel")
        assert teacher.get("/static/icon.svg").text == "from the wheel"
