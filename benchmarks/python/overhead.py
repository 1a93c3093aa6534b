"""What Python adds to a batch of rays, and to a call with one ray. It takes turns with C++ on the same rays.

./run build tetray_python_stub tetray-time-rays
PYTHONPATH=build/python .pixi/envs/default/bin/python benchmarks/python/overhead.py
"""

import argparse
import subprocess
import tempfile
import timeit
from pathlib import Path

import numpy as np

import tetray

CALLS = 2000
BATCHES = 5  # In each turn, as in C++.


def camera_rays(camera, side):
    """(side * side, 6), in tiles of 4 x 4."""
    forward = np.subtract(camera.target, camera.eye)
    forward /= np.linalg.norm(forward)
    right = np.cross(forward, camera.up)
    right /= np.linalg.norm(right)
    steps = np.linspace(-1, 1, side) * np.tan(np.radians(camera.fov / 2))
    image = forward + steps[:, None] * right + steps[:, None, None] * np.cross(forward, right)
    directions = image.reshape(side // 4, 4, side // 4, 4, 3).swapaxes(1, 2).reshape(-1, 3)
    return np.hstack([np.broadcast_to(camera.eye, directions.shape), directions]).astype(np.float32)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scene", nargs="?", default="meadow")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu", help="cuda needs PyTorch")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--program", default=Path(__file__).parents[2] / "build/bin/tetray-time-rays")
    options = parser.parse_args()

    scene = tetray.AnimatedScene(options.scene, options.device)
    rays = camera_rays(scene.camera(1), 1000)
    scene.pose(0)
    origins, directions = rays[:, :3].copy(), rays[:, 3:].copy()
    origin, direction = origins[len(rays) // 2], directions[len(rays) // 2]
    if options.device == "cuda":
        import torch

        origins, directions = torch.from_numpy(origins).cuda(), torch.from_numpy(directions).cuda()

    rounds = []
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "rays.npy"), rays)
        command = [options.program, options.scene, Path(folder, "rays.npy"), options.device]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as native:
            for _ in range(options.rounds):
                print(CALLS, file=native.stdin, flush=True)
                batch, call, found = map(float, native.stdout.readline().split())
                own_batch = min(
                    timeit.repeat(lambda: scene.intersect(origins, directions).t, number=1, repeat=BATCHES)
                )
                own_call = timeit.timeit(lambda: scene.intersect(origin, direction), number=CALLS) / CALLS
                with_t = timeit.timeit(lambda: scene.intersect(origin, direction).t, number=CALLS) / CALLS
                rounds.append([batch, 1e3 * own_batch, 1e3 * call, 1e6 * own_call, 1e6 * with_t])
    if found != int(scene.intersect(origins, directions).found.sum()):
        raise SystemExit("C++ and Python did not find the same number of hits")

    batch, own_batch, call, own_call, with_t = np.min(rounds, axis=0)
    print(f"{options.scene} on {scene.device.description}; the best of {options.rounds} rounds")
    print(f"1 M rays  C++ {batch:.2f} ms, Python {own_batch:.2f} ms: {own_batch / batch - 1:+.1%}")
    print(f"one ray   C++ {call:.2f} us, Python {own_call - call:+.2f} us, with .t {with_t - call:+.2f} us")


if __name__ == "__main__":
    main()
