"""Renders a forest in wind to forest.png, and scans it to forest.ply. It may be given a tree's file."""

import sys

import plants

import tetray

tree = tetray.bake(tetray.load(sys.argv[1]) if len(sys.argv) > 1 else plants.spruce())
scene = tetray.Scene(device="auto")
scene.add(tetray.bake(plants.ground()))
forest = scene.add(tree, plants.scatter(500, 150))
forest.set_wind(tetray.Wind(sway=0.08), time=0.5)
stats = scene.commit()
print(f"{stats.triangles:,} triangles in {stats.bytes / 1e6:.0f} MB, on {scene.device.description}")

camera = tetray.Camera(eye=(0, 14, 95), target=(0, 4, 50))
tetray.render(scene, camera, width=640, height=360, samples=2).save("forest.png")

# The trees sway on through the sweep, while the lidar drives.
lidar = tetray.Lidar(tetray.SensorPose(position=(0, 1.8, 0)), velocity=(0, 0, -5), max_range=120)
scene.commit(duration=lidar.period)
cloud = tetray.scan_points(scene, lidar)
cloud.save("forest.ply")
print(f"{len(cloud):,} points, {(cloud.instance >= forest.first_instance).mean():.0%} of them on trees")
