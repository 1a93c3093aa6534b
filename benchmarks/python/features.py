"""Each query and sensor over one frame of a scene, without the commit. On CUDA, arrays stay on the GPU."""

import argparse
import timeit

import numpy as np

import tetray


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", nargs="?", default="meadow")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu", help="cuda needs PyTorch")
    options = parser.parse_args()

    scene = tetray.AnimatedScene(options.scene, options.device)
    lidar, camera = scene.lidars()[0], tetray.CameraSensor(scene.camera(), 1280, 720)
    scene.pose(0)
    eye = np.array(lidar.poses[0].position, np.float32)
    points = tetray.scan_points(scene, lidar).position.astype(np.float32)
    points += np.random.default_rng(1).normal(0, 0.05, points.shape)
    if options.device == "cuda":
        import torch

        eye, points = torch.from_numpy(eye).cuda(), torch.from_numpy(points).cuda()
    directions = points - eye
    hits = scene.intersect(eye, directions)
    wide = lidar.replace(divergence=0.2, returns=3)
    small = [lidar.replace(beams=tetray.even_beams(16, -15, 15), columns=128)] * 64

    print(f"{options.scene} on {scene.device.description}: {len(points):,} rays or points; the best of 5")
    for name, call in {
        "scan, ranges": lambda: tetray.scan(scene, lidar, ["range"], like=eye),
        "scan_points": lambda: tetray.scan_points(scene, lidar, like=eye),
        "scan_points, 16 sub-rays": lambda: tetray.scan_points(scene, wide, like=eye),
        "scan, 64 small lidars": lambda: tetray.scan(scene, small, ["range"], like=eye),
        "capture, depth": lambda: tetray.capture(scene, camera, ["depth"], like=eye),
        "capture, with normals": lambda: tetray.capture(scene, camera, ["depth", "normal"], like=eye),
        "intersect": lambda: scene.intersect(eye, directions),
        "count_crossings": lambda: scene.count_crossings(eye, directions),
        "intersect_all": lambda: scene.intersect_all(eye, directions),
        "surfaces": lambda: scene.surfaces(hits),
        "closest_points": lambda: scene.closest_points(points),
        "contains": lambda: scene.contains(points),
    }.items():
        print(f"{name:26}{1e3 * min(timeit.repeat(call, number=1, repeat=5)):9.2f} ms")


if __name__ == "__main__":
    main()
