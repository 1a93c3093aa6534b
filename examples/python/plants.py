"""Models from arrays, so that the examples need no files."""

import numpy as np

import tetray


def spruce(needles: int = 4000) -> tetray.Model:
    """A trunk of 10 m, in a cone of small triangles."""
    angles = np.arange(8) * np.pi / 4
    trunk = np.vstack([0.2 * np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)]), [0, 10, 0]])
    bark = [[side, 8, (side + 1) % 8] for side in range(8)]

    random = np.random.default_rng(1)
    depth, angle, reach = random.uniform(size=(3, needles)) ** [[0.5], [1], [0.5]]
    radius, angle = 2.2 * depth * reach, 2 * np.pi * angle
    centers = np.column_stack([radius * np.cos(angle), 10 - 8 * depth, radius * np.sin(angle)])
    crown = centers[:, None] + random.normal(0, 8 / needles**0.5, (needles, 3, 3))
    return tetray.Model(
        np.vstack([trunk, crown.reshape(-1, 3)]),
        np.vstack([bark, 9 + np.arange(3 * needles).reshape(-1, 3)]),
        triangle_materials=np.repeat([0, 1], [8, needles]),
        materials=[tetray.Material((0.15, 0.09, 0.05)), tetray.Material((0.06, 0.2, 0.05), translucency=0.3)],
        name="spruce",
    )


def ground(size: float = 500) -> tetray.Model:
    corners = size * np.array([[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]])
    return tetray.Model(corners, [[0, 1, 2], [0, 2, 3]], materials=[tetray.Material((0.2, 0.2, 0.08))])


def scatter(count: int, width: float) -> tetray.Array:
    """Transforms over a square, each with its own turn and size."""
    random = np.random.default_rng(2)
    positions = random.uniform(-0.5, 0.5, (count, 3)) * [width, 0, width]
    turns = random.uniform(0, 360, (count, 1)) * [0, 1, 0]
    return tetray.place(positions, turns, random.uniform(0.7, 1.3, (count, 1)))
