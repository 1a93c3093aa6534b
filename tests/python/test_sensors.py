import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from shapes import MAP, committed, sheet

import tetray

BACK = np.array([0, 0, 5.25])


@pytest.mark.parametrize("place", [np.zeros(3), MAP])
def test_a_camera_measures_a_wall(device, place):
    scene = committed(device, sheet(50), tetray.place(place))
    camera = tetray.Camera(place + BACK, place, fov=90)
    step = np.array([0.525, 0, 0])
    moved = camera.replace(eye=place + BACK + step, target=place + step)
    sensor = tetray.CameraSensor(camera, 30, 20, end_camera=moved)
    images = tetray.capture(scene, sensor, ["depth", "range", "normal", "instance", "motion"])
    y, x = np.meshgrid((np.arange(20) - 9.5) / 10, (np.arange(30) - 14.5) / 10, indexing="ij")
    assert_allclose(images.depth, np.full((20, 30), 5.25), rtol=1e-5)
    assert_allclose(images.range, 5.25 * np.sqrt(1 + x * x + y * y), rtol=1e-5)
    assert_allclose(images.normal, np.tile([0, 0, 1], (20, 30, 1)), atol=1e-5)
    assert_allclose(images.motion, np.tile([-1, 0], (20, 30, 1)), atol=1e-3)
    assert (images.instance == 0).all()
    with pytest.raises(AttributeError, match="'id' was not among the channels"):
        _ = images.id


def test_a_camera_keeps_its_aim_far_from_the_origin(device):
    place, aim = np.array([9000.0, 9000, 0]), np.array([0.6, 0.64, -0.48])
    scene = committed(device, sheet(200), tetray.place(place))
    scene.set_origin((0, 0, 0))
    scene.commit()
    eye = place + np.array([0, 0, 12])
    for step in (1e-4, 1, 1e5):
        sensor = tetray.CameraSensor(tetray.Camera(eye, eye + step * aim), 1, 1)
        assert_allclose(tetray.capture(scene, sensor).depth, 12 / 0.48, rtol=1e-5)


def test_many_sensors_get_a_first_axis(device):
    scene = committed(device, sheet(50))
    sensors = [tetray.CameraSensor(tetray.Camera((0, 0, z)), 6, 4) for z in (2, 3)]
    assert_allclose(
        tetray.capture(scene, sensors).depth, np.full((4, 6, 2), [2, 3]).transpose(2, 0, 1), rtol=1e-5
    )
    lidars = [tetray.Lidar(tetray.SensorPose((0, 0, z)), pulses=[[1, 0, 0]]) for z in (2, 3)]
    assert_allclose(tetray.scan(scene, lidars).range, np.reshape([2, 3], (2, 1, 1, 1)), rtol=1e-5)
    assert tetray.scan_points(scene, lidars).lidar.tolist() == [0, 1]
    with pytest.raises(ValueError, match=r"cameras must have one shape, but have \(4, 6\) and \(4, 7\)"):
        tetray.capture(scene, [sensors[0], sensors[1].replace(width=7)])
    with pytest.raises(ValueError, match="limit"):
        tetray.capture(scene, sensors[0].replace(width=10**9, height=10**9))


@pytest.mark.parametrize("place", [np.zeros(3), MAP])
def test_a_lidar_measures_a_wall(device, place):
    scene = committed(device, sheet(50, materials=[tetray.Material((0.5, 0.5, 0.5))]), tetray.place(place))
    lidar = tetray.Lidar(
        tetray.SensorPose(place + BACK), beams=[20, 0, -10], columns=8, azimuth_from=40, azimuth_to=-40
    )
    assert pickle.loads(pickle.dumps(lidar)) == lidar
    cosines = np.outer(np.cos(np.radians([20, 0, -10])), np.cos(np.radians(40 - 10 * np.arange(8))))[
        ..., None
    ]
    images = tetray.scan(scene, lidar)
    assert_allclose(images.range, 5.25 / cosines, rtol=1e-5)
    assert_allclose(images.intensity, 0.5 * cosines**3 / 5.25**2, rtol=1e-4)
    assert_allclose(images.position[..., 2], place[2], rtol=0, atol=1e-3)

    cloud = tetray.scan_points(scene, lidar)
    assert_array_equal(cloud.position, images.position[cloud.beam, cloud.column, cloud.return_number - 1])
    assert len(cloud) == 24
    assert_allclose(tetray.scan_points(scene, lidar, frame="sensor").position[:, 0], 5.25, rtol=1e-5)
    assert len(tetray.scan_points(scene, lidar.replace(max_range=1))) == 0


def test_an_animated_scene_is_posed_for_each_pulse(device, tmp_path):
    wall = tetray.ObjectDescription(sheet(50), np.eye(4), velocity=(0, 0, 1))
    lidar = tetray.Lidar(tetray.SensorPose((0, 0, 5)), pulses=[[1, 0, 0, 0], [1, 0, 0, 1], [1, 0, 0, 3]])
    scene = tetray.AnimatedScene(tetray.SceneDescription([wall], lidars=[lidar]), device)
    assert scene.lidars() == (lidar,)
    assert_allclose(scene.scan(lidar, time=0.5).range.ravel(), [4.5, 3.5, 1.5], atol=1e-3)
    scene.scan_points(lidar).save(tmp_path / "cloud.npy")
    assert_allclose(np.load(tmp_path / "cloud.npy")[:, 2], [0, 1, 3], atol=1e-3)
    with pytest.raises(tetray.Error, match="inside its own scan"):
        scene.scan(lidar, progress=lambda done: scene.pose())


def test_beams_come_from_a_table_or_a_range(tmp_path):
    (tmp_path / "beams.csv").write_text("elevation,azimuth\n10,0\n0,0\n-10,0\n")
    assert_array_equal(tetray.load_beams(tmp_path / "beams.csv"), tetray.even_beams(3, -10, 10))
