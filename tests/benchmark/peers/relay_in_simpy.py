"""The relay model in SimPy. Prints millions of wake-ups a second.

Usage: relay_in_simpy.py ring|timed|shared
"""

import sys
import time
from collections.abc import Generator

import simpy

Process = Generator[object, object, None]
PROCESSES = 10_000
ROUNDS = 30


class Relay:
    def __init__(self, mode: str) -> None:
        self.env = simpy.Environment()
        self.batons = [self.env.event() for _ in range(PROCESSES + 1)]
        self.wakeups = 0
        for place in range(PROCESSES):
            self.env.process(getattr(self, mode)(place))
        self.env.process(self.starter())

    def hand_over(self, place: int) -> None:
        self.batons[place].succeed()
        self.batons[place] = self.env.event()

    def ring(self, place: int) -> Process:
        for _ in range(ROUNDS):
            yield self.batons[place]
            self.wakeups += 1
            self.hand_over(place + 1)

    def timed(self, _place: int) -> Process:
        for _ in range(ROUNDS):
            yield self.env.timeout(1)
            self.wakeups += 1

    def shared(self, _place: int) -> Process:
        for _ in range(ROUNDS):
            yield self.batons[0]
            self.wakeups += 1

    def starter(self) -> Process:
        for _ in range(ROUNDS):
            yield self.env.timeout(1)
            self.hand_over(0)


if __name__ == "__main__":
    relay = Relay(sys.argv[1])
    start = time.perf_counter()
    relay.env.run()
    seconds = time.perf_counter() - start
    assert relay.wakeups == PROCESSES * ROUNDS
    print(relay.wakeups / seconds / 1e6)
