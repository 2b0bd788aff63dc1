import time

from arcgen.endpoint.replies import job_messages
from arcgen.endpoint.workers import WorkerPool


def question(number, instructions="Describe it."):
    return job_messages(instructions, {"job": "describe", "train": [number]})


def ask(endpoint, number=0):
    return endpoint.ask(str(number), "describe", question(number))


def start_asking(endpoint, numbers):
    pool = WorkerPool(len(numbers))
    return [pool.submit(ask, endpoint, number) for number in numbers]


def ask_at_once(endpoint, numbers):
    """Each call's text, or its exception."""
    return [future.exception(60) or future.result() for future in start_asking(endpoint, numbers)]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
