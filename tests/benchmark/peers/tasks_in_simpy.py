"""The task benchmark's workflow in SimPy. Prints millions of tasks a second.

Usage: tasks_in_simpy.py TEAMS JOBS
"""

import sys
import time
from collections.abc import Generator

import simpy

Process = Generator[object, object, None]
TASKS_A_JOB = 4


def work(env: simpy.Environment, saw: simpy.Resource, duration: int) -> Process:
    with saw.request() as turn:
        yield turn
        yield env.timeout(duration)


def build(env: simpy.Environment, planner: simpy.Resource, saws: list[simpy.Resource]) -> Process:
    with planner.request() as turn:
        yield turn
        yield env.all_of([env.process(work(env, saw, 3)) for saw in saws])
        yield env.process(work(env, saws[0], 2))
        yield env.timeout(1)


def main(teams: int, jobs: int) -> None:
    env = simpy.Environment()
    builds = []
    for _ in range(teams):
        planner, *saws = (simpy.Resource(env) for _ in range(3))
        builds += [env.process(build(env, planner, saws)) for _ in range(jobs)]
    start = time.perf_counter()
    env.run()
    seconds = time.perf_counter() - start
    if any(process.is_alive for process in builds):
        sys.exit("some jobs did not finish")
    print(TASKS_A_JOB * len(builds) / seconds / 1e6)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
