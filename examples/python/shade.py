"""How much sunlight reaches the ground of a forest, and how high its canopy is: plain queries over a grid."""

import numpy as np
import plants

import tetray

scene = tetray.Scene()
scene.add(tetray.bake(plants.spruce()), plants.scatter(100, 60))
scene.commit()

x, z = np.meshgrid(np.linspace(-30, 30, 200), np.linspace(-30, 30, 200))
floor = np.stack([x, 0 * x, z], axis=-1)

heights = 20 - scene.intersect(floor + np.array([0, 20, 0]), (0, -1, 0)).t
print(f"The canopy covers {np.isfinite(heights).mean():.0%}, and is up to {heights.max():.1f} m high.")

for degrees in (15, 45, 75):
    sun = (np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 0)
    print(f"A sun {degrees} degrees high lights {1 - scene.occluded(floor, sun).mean():.0%} of the ground.")
