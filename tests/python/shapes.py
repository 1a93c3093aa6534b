"""Models, rays and slow oracles, in NumPy alone."""

import numpy as np

import tetray

MAP = np.array([500_000.0, 0, 5_000_000])


def cube(**fields):
    """[0, 1]^3, facing outward."""
    positions = [[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)]
    quads = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
    return tetray.Model(positions, np.vstack([quads[:, :3], quads[:, [0, 2, 3]]]), **fields)


def sheet(size=1.0, **fields):
    """A square around zero in the plane z = 0, facing along z."""
    positions = size * np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
    return tetray.Model(positions, [[0, 1, 2], [0, 2, 3]], **fields)


def stem(rings=12, sides=10):
    """An open tube of height 4 around y."""
    ring, side = np.divmod(np.arange(rings * sides), sides)
    angle = 2 * np.pi * side / sides
    positions = np.column_stack([0.4 * np.cos(angle), 4 * ring / (rings - 1), 0.4 * np.sin(angle)])
    a, b = (ring * sides + side)[:-sides], (ring * sides + (side + 1) % sides)[:-sides]
    triangles = np.column_stack([a, a + sides, b, b, a + sides, b + sides]).reshape(-1, 3)
    return tetray.Model(positions, triangles, name="stem")


def rigged_cube():
    """One joint, which "slide" moves from x = 0 to 2 in 2 s, and a morph target that lifts it by 1."""
    rig = tetray.Rig(
        nodes=[tetray.Node()],
        joints=[tetray.Joint(0)],
        skin=(np.zeros((8, 1), int), np.ones((8, 1))),
        morph_targets=[tetray.MorphTarget(np.tile([0, 1, 0], (8, 1)))],
        morph_weights=[0],
    )
    slide = tetray.Clip("slide", [tetray.Channel(0, "translation", [0, 2], [[0, 0, 0], [2, 0, 0]])])
    stay = tetray.Clip("stay", [tetray.Channel(0, "translation", [0, 2], np.zeros((2, 3)))])
    return cube(rig=rig, clips=[slide, stay])


def aimed_rays(count, seed=1):
    """From all around, toward the two cubes of the `scene` fixture. Floats hold them exactly."""
    random = np.random.default_rng(seed)
    origins = random.normal(size=(count, 3)) * 4
    directions = random.uniform([0, -0.2, -0.2], [4, 1.2, 1.2], (count, 3)) - origins
    return origins.astype(np.float32), directions.astype(np.float32)


def corners_of(model):
    return np.asarray(model.positions, float)[model.triangles]


def cubes_corners():
    return np.concatenate([corners_of(cube()), corners_of(cube()) + np.array([3, 0, 0])])


def crossings(corners, origins, directions):
    """(rays, triangles, 3) of t, u and v, by solving each pair's linear system; t is infinite for a miss."""
    a, b, c = corners[:, 0], corners[:, 1], corners[:, 2]
    matrices = np.stack(np.broadcast_arrays(-directions[:, None], b - a, c - a), axis=-1)
    solved = np.linalg.solve(matrices, (origins[:, None] - a)[..., None])[..., 0]
    t, u, v = np.moveaxis(solved, -1, 0)
    t[(t <= 0) | (u < 0) | (v < 0) | (u + v > 1)] = np.inf
    return solved


def cube_distances(points):
    """Signed, to [0, 1]^3."""
    beyond = np.abs(points - 0.5) - 0.5
    return np.linalg.norm(np.maximum(beyond, 0), axis=-1) + np.minimum(beyond.max(axis=-1), 0)


def committed(device, model, transforms=None, **options):
    scene = tetray.Scene(device)
    scene.add(tetray.bake(model), transforms)
    scene.commit(**options)
    return scene
