"""Ray tracing of massive animated geometry, on the CPU and on CUDA.

Bake a model, add copies of it to a scene, commit, and query::

    tree = tetray.bake(tetray.load("Oak.glb"))
    scene = tetray.Scene()
    forest = scene.add(tree, tetray.place(positions))
    forest.set_wind(tetray.Wind(sway=0.05), time=0.5)
    scene.commit()
    hits = scene.intersect(origins, directions)

Every position is in the world. Results are in the library, and on the device, of the arguments.
"""

from tetray import _preload  # noqa: F401
from tetray._arrays import Array as Array
from tetray._arrays import ArrayLike as ArrayLike
from tetray._core import *  # noqa: F403
from tetray._core import __version__ as __version__
