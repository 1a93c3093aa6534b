"""A wrong argument of any function is named."""

import numpy as np
import pytest
from shapes import aimed_rays, committed, cube

import tetray

CAMERA = tetray.Camera()


def surfaces(scene):
    return scene.surfaces(scene.intersect(*aimed_rays(5)))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda scene: scene.commit(keys=-1), ValueError, "keys is -1, but must be from 0 to"),
        (lambda scene: scene.commit_async(keys=1.5), TypeError, "keys must be an integer, not float"),
        (lambda scene: scene.commit(duration=None), TypeError, "duration must be a number, not NoneType"),
        (lambda scene: scene.contains(None), TypeError, "points must hold real numbers, not NoneType"),
        (lambda scene: scene.surfaces([1]), TypeError, "hits must be a tetray.Hits, not list"),
        (lambda scene: scene.add(None), TypeError, "asset must be a tetray.Asset, not NoneType"),
        (lambda scene: scene.copies[0].set_wind(0.1), TypeError, "wind must be a tetray.Wind, not float"),
        (lambda scene: scene.copies[0].posed_mesh(-1), ValueError, "copy is -1"),
        (lambda scene: tetray.render(None, CAMERA), TypeError, "scene must be a tetray.Queries"),
        (lambda scene: tetray.render(scene, CAMERA, progress=3), TypeError, "progress must be a function"),
        (lambda scene: tetray.scan(scene, None), TypeError, "lidars must be a tetray.Lidar or a sequence"),
        (lambda scene: tetray.even_beams(-1, 0, 1), ValueError, "count is -1"),
        (lambda scene: tetray.load(None), TypeError, "path must be a path, not NoneType"),
        (lambda scene: tetray.bake(cube(), alpha="no"), TypeError, "alpha must be True or False, not str"),
        (lambda scene: tetray.AnimatedScene(None), TypeError, "description must be a tetray.SceneDesc"),
        (lambda scene: tetray.Camera.framing(None), TypeError, "bounds must be a sequence"),
        (lambda scene: surfaces(scene).spawn(np.ones((4, 3))), ValueError, r"directions .*\(4, 3\).*\(5,\)"),
    ],
)
def test_an_error_names_the_argument(call, error, message):
    with pytest.raises(error, match=message):
        call(committed("cpu", cube()))


def test_spawn_broadcasts(scene):
    assert surfaces(scene).spawn(np.ones((4, 1, 3))).shape == (4, 5, 3)
