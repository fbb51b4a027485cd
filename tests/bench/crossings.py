"""Crosses materials, sources and ways of seeing them, and lists where the rasteriser is far from the path tracer.

`crossings.py [MATERIAL...]` runs it alone.
"""
import itertools
import sys
from pathlib import Path

import numpy as np
from from_python import moonlit

BLOCK, FAR = 12, 0.08


def blocks(scene, pins, **options):
    picture = scene.render(set=pins, **options)[..., :3]
    return picture.reshape(-1, BLOCK, picture.shape[1] // BLOCK, BLOCK, 3).mean((1, 3))


def compare(scene, pins):
    """The distance from the truth, the ratio of the means, and the truth's own noise."""
    first, second = (blocks(scene, pins, renderer="path", seed=seed) for seed in (1, 2))
    truth, estimate = (first + second) / 2, blocks(scene, pins)
    return np.abs(estimate - truth).sum() / truth.sum(), estimate.sum() / truth.sum(), np.abs(first - truth).sum() / truth.sum()


def report(rounds=1, materials=()):
    print("\n| Material | Source | View | Distance from the truth | Mean, over the truth's | The truth's own noise |\n" + "|---" * 6 + "|")
    distances = []
    with moonlit.Scene(Path(__file__).with_name("crossings.lua")) as scene:
        choices = {name: scene.params[name]["choices"] for name in ("material", "source", "view")}
        choices["material"] = materials or choices["material"]
        for values in itertools.product(*choices.values()):
            distance, ratio, noise = compare(scene, dict(zip(choices, values)))
            distances.append(distance)
            if distance > FAR + 2 * noise:
                print(f"| {' | '.join(values)} | {distance:.0%} | {ratio:.2f} | {noise:.0%} |", flush=True)
    print(f"\nOf {len(distances)} crossings, the mean is {np.mean(distances):.1%} off, and the median {np.median(distances):.1%}.")


if __name__ == "__main__":
    report(materials=sys.argv[1:])
