"""The rows of the steering table: a result of a problem, and the error to which it is wanted."""

from dataclasses import dataclass
from typing import Literal

from benchmarks.far_problems import HALF_SPACE, MAZE, DuctEnd, FarProblem, Head, Keys, wall
from benchmarks.particles import KOBAYASHI_3II
from benchmarks.volumes import Volume

FAINT = 1e-6  # of a map's peak
ON_COLIN27 = ("five_detectors", "one_detector", "five_on_one_core", "jacobian", "faint_fluence")


@dataclass(frozen=True)
class Goal:
    name: str
    problem: FarProblem
    keys: Keys  # They replace those of the problem's scenario, in plain and steered runs alike.
    tally: str
    errors: dict[str, float]  # relative, for each back end that it runs on
    # The error is that of the worst bin, or the root mean square over a part of a map.
    bins: Literal["worst", "bright", "faint"] = "worst"
    only: str | None = None  # the one detector that is wanted
    whole: bool = False  # The whole process is timed, on one core.

    def steering(self, error: float) -> Keys:
        if self.bins == "bright":
            return {"splitting": "auto"}
        if self.tally == "detectors":
            result = f"detectors.{self.only}" if self.only else "detectors"
        else:
            result = f"tallies.{self.tally}"
        above = {"above": FAINT} if self.bins == "faint" else {}
        return {"splitting": "auto", "until": {"relative_error": error, "of": result, **above}}


def anywhere(error: float) -> dict[str, float]:
    return {"cpu": error, "cuda": error}


def on_colin27(atlas: Volume) -> list[Goal]:
    def keys(head: Head, **scores: str) -> Keys:
        tallies = {name: {"score": score, "bins": "voxels"} for name, score in scores.items()}
        return {"detectors": head.detectors, "tallies": tallies}

    five = Head(atlas, ("d10", "d20", "d30", "d40", "d50"))
    one, bare = Head(atlas, ("d35",)), Head(atlas)
    return [
        Goal("five_detectors", five, keys(five), "detectors", anywhere(0.003)),
        Goal("one_detector", five, keys(five), "detectors", anywhere(0.003), only="d30"),
        Goal("five_on_one_core", five, keys(five), "detectors", {"cpu": 0.01}, whole=True),
        Goal("jacobian", one, keys(one, map="jacobian"), "map", anywhere(0.01), "bright"),
        Goal("faint_fluence", bare, keys(bare, map="fluence"), "map", anywhere(0.01), "faint"),
    ]


def probing(name: str, problem: FarProblem, tally: Keys, errors: dict[str, float]) -> Goal:
    return Goal(name, problem, {"tallies": {"probe": tally}}, "probe", errors)


BY_MATERIAL = {"score": "fluence", "bins": {"material": "all"}}
DUCT_END = DuctEnd(KOBAYASHI_3II, ((30, 90, 30), (40, 100, 40)))

WITHOUT_ATLAS = [
    Goal("half_space", HALF_SPACE, {}, "detectors", {"cpu": 0.005, "cuda": 0.001}),
    probing("door_point", MAZE, {"score": "fluence", "at": [MAZE.probe]}, anywhere(0.05)),
    probing("door_sphere", MAZE, BY_MATERIAL, anywhere(0.05)),
    probing("wall_x", wall("x"), BY_MATERIAL, {"cpu": 0.01, "cuda": 0.001}),
    probing("wall_z", wall("z"), BY_MATERIAL, {"cpu": 0.01, "cuda": 0.001}),
    probing("duct_end", DUCT_END, DUCT_END.tally, {"cpu": 0.01}),
]


def all_goals(atlas: Volume | None) -> dict[str, Goal]:
    return {goal.name: goal for goal in [*(on_colin27(atlas) if atlas else []), *WITHOUT_ATLAS]}
