"""Closest points and inside tests on a still mesh, with Tetray and with Open3D's RaycastingScene.

The points are spread evenly over the mesh's box and a tenth beyond. Both use all cores.
"""

import argparse
import timeit

import numpy as np
import open3d

import tetray


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--points", type=int, default=200_000)
    options = parser.parse_args()

    asset = tetray.bake(tetray.load(options.model))
    scene = tetray.Scene("cpu")
    scene.add(asset)
    scene.commit()
    other = open3d.t.geometry.RaycastingScene()
    other.add_triangles(np.array(asset.rest_positions), asset.model.triangles.astype(np.uint32))

    lower, upper = np.array(asset.rest_bounds)
    shares = np.random.default_rng(1).uniform(-0.1, 1.1, (options.points, 3))
    points = (lower + (upper - lower) * shares).astype(np.float32)
    tensor = open3d.core.Tensor.from_numpy(points)
    for name, own, theirs in [
        ("closest points", scene.closest_points, other.compute_closest_points),
        ("inside", scene.contains, other.compute_occupancy),
    ]:
        calls = lambda: own(points), lambda: theirs(tensor)  # noqa: B023
        rounds = [[timeit.timeit(call, number=1) for call in calls] for _ in range(5)]
        own_ms, their_ms = 1e3 * np.min(rounds, axis=0)
        print(f"{name:15} Tetray {own_ms:7.1f} ms, Open3D {their_ms:7.1f} ms: {their_ms / own_ms:.1f}x")

    gaps = np.abs(scene.closest_points(points).distance - other.compute_distance(tensor).numpy())
    agreement = np.mean(scene.contains(points) == other.compute_occupancy(tensor).numpy())
    print(f"Distances differ by at most {gaps.max() / np.linalg.norm(upper - lower):.1e} of the diagonal")
    print(f"{agreement:.3%} of the points agree on inside, which only a closed mesh defines")


if __name__ == "__main__":
    main()
