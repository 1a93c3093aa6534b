"""Results come out of a pickle as they went in."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from shapes import MAP, aimed_rays, committed, cube

import tetray


def assert_same(found, expected):
    assert type(found) is type(expected)
    if type(expected).__module__ != "tetray._core":
        assert_array_equal(found, expected, strict=True)
        return
    assert repr(found) == repr(expected)
    for name, member in vars(type(expected)).items():
        if isinstance(member, property):
            assert_same(getattr(found, name, None), getattr(expected, name, None))


@pytest.mark.parametrize("library", ["numpy", "torch"])
@pytest.mark.parametrize("shape", [(4, 5), (), (0,)])
@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
def test_every_result_pickles(device, library, shape, protocol):
    give = pytest.importorskip(library).asarray
    scene = committed(device, cube(), tetray.place(MAP))
    scene.commit(duration=0.1)
    origins, directions = (each.reshape(*shape, 3) for each in aimed_rays(int(np.prod(shape))))
    rays = give(origins + MAP), give(directions)
    camera = tetray.Camera(MAP + 3, MAP)
    lidar = tetray.Lidar(tetray.SensorPose(MAP + 0.5), beams=[10, 0], columns=8)
    hits = scene.intersect(*rays)
    for result in (
        hits,
        scene.surfaces(hits),
        scene.intersect_all(*rays),
        scene.count_work(*rays),
        scene.closest_points(rays[0]),
        tetray.capture(scene, tetray.CameraSensor(camera, 6, 4), like=rays[0]),
        tetray.scan(scene, lidar, like=rays[0]),
        tetray.scan_points(scene, lidar, like=rays[0]),
        tetray.render(scene, camera, width=6, height=4),
    ):
        assert_same(pickle.loads(pickle.dumps(result, protocol)), result)


def test_pickled_results_keep_their_methods(scene, tmp_path):
    surfaces = scene.surfaces(scene.intersect(*aimed_rays(50)))
    cloud = tetray.scan_points(scene, tetray.Lidar(tetray.SensorPose((0.5, 0.5, 0.5)), beams=[0], columns=8))
    surfaces_again, cloud_again = pickle.loads(pickle.dumps((surfaces, cloud)))
    assert_array_equal(surfaces_again.spawn((0, 1, 0)), surfaces.spawn((0, 1, 0)))
    with pytest.raises(tetray.Error, match="duration"):
        _ = surfaces_again.velocity
    cloud.save(tmp_path / "a.ply")
    cloud_again.save(tmp_path / "b.ply")
    assert (tmp_path / "a.ply").read_bytes() == (tmp_path / "b.ply").read_bytes()
