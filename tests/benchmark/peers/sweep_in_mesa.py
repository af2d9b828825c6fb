"""The sweep benchmark in Mesa's batch runner, on all cores. Prints runs a second.

Usage: sweep_in_mesa.py RUNS
"""

import sys
import time

import mesa
import numpy
import pandas

ANTS = 100
TICKS = 10


class Ant(mesa.Agent):  # type: ignore[misc]
    x = 0.0
    y = 0.0

    def walk(self) -> None:
        draw = self.model.random.random
        self.x += draw() - 0.5
        self.y += draw() - 0.5


class Colony(mesa.Model):  # type: ignore[misc]
    def __init__(self, seed: int) -> None:
        super().__init__(seed=seed)
        Ant.create_agents(self, ANTS)
        self.statistics: dict[str, float] = {}
        self.measure()
        self.datacollector = mesa.DataCollector(
            {name: lambda colony, name=name: colony.statistics[name] for name in self.statistics}
        )
        self.datacollector.collect(self)

    def measure(self) -> None:
        self.statistics["count"] = len(self.agents)
        for field in ("x", "y"):
            values = numpy.array(self.agents.get(field))
            for statistic in ("min", "max", "mean", "std", "sum"):
                self.statistics[f"{field}.{statistic}"] = getattr(values, statistic)()

    def step(self) -> None:
        self.agents.do("walk")
        self.measure()
        self.datacollector.collect(self)


if __name__ == "__main__":
    runs = int(sys.argv[1])
    start = time.perf_counter()
    rows = mesa.batch_run(
        Colony,
        {"seed": range(runs)},
        number_processes=None,
        data_collection_period=1,
        max_steps=TICKS - 1,  # It takes one step more.
        display_progress=False,
    )
    assert len(pandas.DataFrame(rows)) >= runs * TICKS
    print(runs / (time.perf_counter() - start))
