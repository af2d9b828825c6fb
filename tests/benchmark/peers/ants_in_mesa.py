"""The ants in Mesa. Prints millions of steps or recorded values a second, or a sweep's runs.

Usage: ants_in_mesa.py step|record|sweep
"""

import sqlite3
import sys
import tempfile
import time
from contextlib import closing

import mesa
import numpy
import pandas


class Ant(mesa.Agent):  # type: ignore[misc]
    x = 0.0
    y = 0.0

    def walk(self) -> None:
        draw = self.model.random.random
        self.x += draw() - 0.5
        self.y += draw() - 0.5


class Colony(mesa.Model):  # type: ignore[misc]
    def __init__(self, ants: int, seed: int = 1) -> None:
        super().__init__(seed=seed)
        Ant.create_agents(self, ants)

    def step(self) -> None:
        self.agents.do("walk")


class MeasuredColony(Colony):
    """Collects what the stats watcher does."""

    def __init__(self, ants: int, seed: int) -> None:
        super().__init__(ants, seed)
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
        super().step()
        self.measure()
        self.datacollector.collect(self)


def step(ants: int = 100_000, ticks: int = 20) -> float:
    colony = Colony(ants)
    start = time.perf_counter()
    for _ in range(ticks):
        colony.step()
    return ants * ticks / (time.perf_counter() - start) / 1e6


def record(ants: int = 100_000, ticks: int = 5) -> float:
    colony = Colony(ants)
    collector = mesa.DataCollector(agent_reporters={"x": "x", "y": "y"})
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        for _ in range(ticks):
            colony.step()
            collector.collect(colony)
        with closing(sqlite3.connect(f"{folder}/rows.db")) as db:
            db.execute("PRAGMA synchronous = OFF")
            collector.get_agent_vars_dataframe().reset_index().to_sql("positions", db, index=False)
        return 2 * ants * ticks / (time.perf_counter() - start) / 1e6


def sweep(runs: int = 2000, ticks: int = 10) -> float:
    start = time.perf_counter()
    rows = mesa.batch_run(
        MeasuredColony,
        {"ants": 100, "seed": range(runs)},
        number_processes=None,
        data_collection_period=1,
        max_steps=ticks - 1,  # It takes one step more.
        display_progress=False,
    )
    assert len(pandas.DataFrame(rows)) >= runs * ticks
    return runs / (time.perf_counter() - start)


if __name__ == "__main__":
    print({"step": step, "record": record, "sweep": sweep}[sys.argv[1]]())
