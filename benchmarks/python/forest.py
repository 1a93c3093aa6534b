"""Poses and scans 500 swaying trees a frame, with Tetray and with Open3D's RaycastingScene.

Both bend the trees by the same NumPy function, and cast the same rays on all cores. Tetray bends a cage's
vertices. Open3D can neither refit nor share a mesh, so it bends the meshes and builds a scene each frame.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
import open3d

import tetray

sys.path.append(str(Path(__file__).parents[2] / "examples/python"))
import plants


class Sway:
    """Moves points sideways with the square of their height, each copy with its own phase."""

    def __init__(self, points, bounds, count):
        (_, bottom, _), (_, top, _) = bounds
        reach = 0.05 * (points[:, 1] - bottom) ** 2 / (top - bottom)
        self.points = np.column_stack([points, np.ones(len(points)), reach]).astype(np.float32)
        self.phases = np.random.default_rng(3).uniform(0, 2 * np.pi, (count, 1))

    def at(self, seconds, transforms):
        """(copies, points, 3), by one product of matrices for each copy."""
        swing = np.sin(np.pi * seconds * np.array([1, 0, 1.3]) + self.phases) * [1, 0, 0.5]
        matrices = np.concatenate([transforms, transforms[..., :3] @ swing[..., None]], axis=-1)
        return self.points @ matrices.astype(np.float32).swapaxes(1, 2)


def lidar_rays(beams=64, columns=1024):
    up, around = np.meshgrid(
        np.radians(np.linspace(-22.5, 22.5, beams)), np.arange(columns) * 2 * np.pi / columns
    )
    directions = np.stack([np.cos(up) * np.cos(around), np.sin(up), np.cos(up) * np.sin(around)], axis=-1)
    return np.concatenate([np.broadcast_to([0, 1.8, 0], directions.shape), directions], -1).astype(np.float32)


def timed(function, *arguments):
    start = time.perf_counter()
    result = function(*arguments)
    return result, 1e3 * (time.perf_counter() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", help="a tree with y up; by default a spruce of 20,000 triangles")
    parser.add_argument("--trees", type=int, default=500)
    parser.add_argument("--frames", type=int, default=3)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    options = parser.parse_args()

    model = tetray.load(options.model) if options.model else plants.spruce(20_000)
    # Open3D has no alpha masks.
    tree = tetray.bake(model, cage_resolution=(2, 24, 2), alpha=False)
    height = tree.rest_bounds[1][1] - tree.rest_bounds[0][1]
    transforms = plants.scatter(options.trees, 150)
    transforms[..., :3] *= 10 / height
    in_place = np.broadcast_to(np.eye(3, 4), transforms.shape)
    cages, meshes = (
        Sway(each, tree.rest_bounds, options.trees) for each in (tree.cage_vertices, tree.rest_positions)
    )
    rays = lidar_rays()

    scene = tetray.Scene(options.device)
    forest = scene.add(tree, transforms)

    def with_tetray(seconds):
        forest.set_cage_vertices(cages.at(seconds, in_place))
        scene.commit()
        return scene.intersect(rays[..., :3], rays[..., 3:])

    triangles = open3d.core.Tensor(model.triangles.astype(np.uint32))

    def with_open3d(vertices):
        other = open3d.t.geometry.RaycastingScene()
        for own in vertices:
            other.add_triangles(open3d.core.Tensor.from_numpy(own), triangles)
        return other.cast_rays(open3d.core.Tensor.from_numpy(rays))

    with_tetray(0)
    times, agreements = [], []
    for frame in range(1, options.frames + 1):
        hits, own_ms = timed(with_tetray, frame / 10)
        vertices, bend_ms = timed(meshes.at, frame / 10, transforms)
        other, cast_ms = timed(with_open3d, vertices)
        times.append([own_ms, bend_ms, cast_ms])
        same_copy = hits.instance == other["geometry_ids"].numpy().view(np.int32)
        same = same_copy & (hits.triangle == other["primitive_ids"].numpy().view(np.int32))
        both = same & hits.found
        gap = np.median(np.abs(hits.t[both] - other["t_hit"].numpy()[both]))
        agreements.append([hits.found.mean(), same_copy.mean(), same.mean(), gap])

    own_ms, bend_ms, cast_ms = np.median(times, axis=0)
    found, same_copy, same, gap = np.mean(agreements, axis=0)
    print(f"{options.trees} trees of {len(model.triangles):,} triangles, {rays.size // 6:,} rays a frame")
    print(f"Tetray  {own_ms:8.1f} ms on {scene.device.description}")
    print(f"Open3D  {bend_ms + cast_ms:8.1f} ms, of which {bend_ms:.0f} ms to bend ({open3d.__version__})")
    print(
        f"Speed-up {(bend_ms + cast_ms) / own_ms:.0f}x, or {cast_ms / own_ms:.0f}x without Open3D's bending"
    )
    print(f"{found:.1%} of the rays hit. {same_copy:.2%} agree on the tree, and {same:.2%} on the triangle")
    print(f"Ranges on one triangle differ by a median of {1e3 * gap:.2f} mm")
    if same_copy < 0.95:
        raise SystemExit("the hits differ by more than the cage's error explains")


if __name__ == "__main__":
    main()
