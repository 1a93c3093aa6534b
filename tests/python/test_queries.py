import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from shapes import MAP, aimed_rays, committed, crossings, cube, cube_distances, cubes_corners, sheet

import tetray


def test_ray_queries_match_brute_force(scene):
    origins, directions = aimed_rays(500)
    solved = crossings(cubes_corners(), origins, directions)
    nearest = solved[..., 0].argmin(axis=1)
    expected = solved[np.arange(500), nearest]
    found = np.isfinite(expected[:, 0])
    assert 100 < found.sum() < 450

    hits = scene.intersect(origins, directions)
    assert_array_equal(hits.found, found)
    assert_allclose(hits.t, expected[:, 0], rtol=1e-4)
    assert_array_equal(hits.instance, np.where(found, nearest // 12, -1))
    assert_array_equal(hits.triangle, np.where(found, nearest % 12, -1))
    assert_allclose(hits.uv[found], expected[found, 1:], atol=1e-4)
    assert_array_equal(scene.occluded(origins, directions), found, strict=True)

    times = np.sort(solved[..., 0], axis=1)
    counts = np.isfinite(times).sum(axis=1)
    assert_array_equal(scene.count_crossings(origins, directions), counts)
    every = scene.intersect_all(origins, directions)
    assert_array_equal(np.diff(every.offsets), counts)
    assert_allclose(every.hits.t, times[np.isfinite(times)], rtol=1e-4)
    assert (scene.count_work(origins, directions).triangles[found] > 0).all()


def test_a_batch_of_many_slices_equals_its_parts(scene):
    origins, directions = aimed_rays(1000)
    many = np.tile(origins, (300, 1)), np.tile(directions, (300, 1))
    assert_array_equal(scene.intersect(*many).t, np.tile(scene.intersect(origins, directions).t, 300))
    few, every = scene.intersect_all(origins, directions), scene.intersect_all(*many)
    assert_array_equal(np.diff(every.offsets), np.tile(np.diff(few.offsets), 300))
    assert_array_equal(every.hits.t, np.tile(few.hits.t, 300))


def test_intervals_and_masks_hold_for_each_ray(scene):
    ray = (-1, 0.3, 0.6), (1, 0, 0)
    assert_allclose(scene.intersect(*ray, tmin=[0, 1.5, 2.5, 9]).t, [1, 2, 4, np.inf])
    assert scene.intersect((1.5, 0.3, 0.6), (1, 0, 0), tmin=-9).t == 1.5
    assert_allclose(scene.intersect(*ray, tmax=np.float32([0.5, 1.5])).t, [np.inf, 1])
    scene.copies[0].set_masks([1, 0x8000_0000])
    scene.commit()
    assert scene.intersect(*ray, mask=[1, 0x8000_0000, 2, -1]).instance.tolist() == [0, 1, -1, 0]
    assert scene.intersect(*ray, mask=0x8000_0000).instance == 1


def test_a_bad_ray_misses_and_harms_no_other(scene):
    directions = [[1, 0, 0], [0, 0, 0], [np.nan, 0, 0], [np.inf, 0, 0], [1, 0, 0]]
    assert scene.intersect((-1, 0.3, 0.6), directions).instance.tolist() == [0, -1, -1, -1, 0]


def test_point_queries_match_the_closed_form(device):
    scene = committed(device, cube())
    points = np.random.default_rng(2).uniform(-0.5, 1.5, (20, 30, 3))
    expected = cube_distances(points)
    assert_allclose(scene.signed_distances(points), expected, atol=1e-5)
    assert_array_equal(scene.contains(points), expected < 0, strict=True)
    nearest = scene.closest_points(points)
    assert_allclose(nearest.distance, np.abs(expected), atol=1e-5)
    assert_allclose(np.linalg.norm(nearest.position - points, axis=-1), np.abs(expected), atol=1e-5)
    assert_allclose(scene.surfaces(nearest.hits).position, nearest.position, atol=1e-4)
    assert_array_equal(scene.closest_points(points, radius=0.2).found, np.abs(expected) <= 0.2)
    assert scene.signed_distances((-1, -1, 0)) == pytest.approx(2**0.5)


def test_surfaces_give_position_normal_uv_and_velocity(device):
    scene = committed(device, sheet(uvs=[[0, 0], [1, 0], [1, 1], [0, 1]]))
    origins = np.array([[0.5, -0.25, 2], [7, 0, 2]])
    surfaces = scene.surfaces(scene.intersect(origins, (0, 0, -1)))
    assert_allclose(surfaces.position[0], [0.5, -0.25, 0], atol=1e-5)
    assert_allclose(surfaces.normal, [[0, 0, 1], [0, 0, 0]])
    assert_allclose(surfaces.uv[0], [0.75, 0.375], atol=1e-5)
    assert surfaces.copies.tolist() == [0, -1]
    assert np.isnan(surfaces.position[1]).all()
    assert np.isnan(scene.closest_points(origins, radius=1).position).all()
    with pytest.raises(tetray.Error, match="duration"):
        _ = surfaces.velocity

    scene.copies[0].set_transforms(tetray.place([[[0, 0, 0], [0, 0, 1]]]))
    scene.commit(duration=0.5)
    hits = scene.intersect(origins[0], (0, 0, -1), time=[0, 0.25, 0.5])
    assert_allclose(hits.t, [2, 1.5, 1], atol=1e-5)
    assert_allclose(scene.surfaces(hits).velocity, [[0, 0, 2]] * 3, atol=1e-3)
    assert_array_equal(scene.velocities(hits), scene.surfaces(hits).velocity)


def test_flat_surfaces_have_the_triangles_normal(device):
    scene = committed(device, sheet(normals=[[0.6, 0, 0.8]] * 4))
    hits = scene.intersect((0.5, -0.25, 2), (0, 0, -1))
    assert_allclose(scene.surfaces(hits).shading_normal, [0.6, 0, 0.8], atol=1e-3)
    assert_allclose(scene.surfaces(hits, smooth=False).shading_normal, [0, 0, 1], atol=1e-6)


@pytest.mark.parametrize("place", [np.zeros(3), MAP])
def test_spawned_rays_never_hit_where_they_start(device, place):
    scene = committed(device, sheet(), tetray.place(place + 0.123, (20, 30, 40)))
    random = np.random.default_rng(3)
    hits = scene.intersect(place + np.array([0, 0, 3]), random.normal([0, 0, -1], 0.1, (2000, 3)))
    surfaces = scene.surfaces(hits[hits.found])
    directions = random.normal(size=(len(surfaces), 3))
    assert scene.occluded(surfaces.position, directions).any()
    assert not scene.occluded(surfaces.spawn(directions), directions).any()


def test_positions_are_in_the_world_at_map_coordinates(device):
    near, far = committed(device, cube()), committed(device, cube(), tetray.place(MAP))
    origins, directions = aimed_rays(300)
    expected, hits = near.intersect(origins, directions), far.intersect(origins + MAP, directions)
    assert_array_equal(hits.triangle, expected.triangle)
    positions = far.surfaces(hits).position
    assert positions.dtype == np.float64
    assert_allclose((positions - MAP)[hits.found], near.surfaces(expected).position[hits.found], atol=1e-3)
    assert_allclose(
        far.closest_points(origins + MAP).position - MAP, near.closest_points(origins).position, atol=1e-3
    )
    assert_allclose(np.array(far.commit().bounds) - MAP, [[0, 0, 0], [1, 1, 1]], atol=1e-2)
    assert_allclose(far.copies[0].posed_mesh().positions - MAP, cube().positions, atol=1e-3)


def test_hits_can_be_indexed_joined_and_pickled(scene):
    origins, directions = aimed_rays(60)
    hits = scene.intersect(origins.reshape(6, 10, 3), directions.reshape(6, 10, 3))
    for index in (2, (2, 3), (..., 1), slice(None, None, -2), hits.found):
        assert_array_equal(hits[index].t, hits.t[index], strict=True)
    assert_array_equal(tetray.Hits(np.concatenate([hits.raw, hits.raw])).t[6:], hits.t)
    again = pickle.loads(pickle.dumps(hits))
    assert_array_equal(scene.surfaces(again).position, scene.surfaces(hits).position)
    assert repr(hits) == "<Hits of shape (6, 10) on the host>"


def test_a_filter_chooses_the_crossings():
    scene = committed("cpu", cube(), tetray.place([[0, 0, 0], [3, 0, 0]]))
    count = 40_000
    origins = np.tile([-1, 5, 0.6], (count, 1))
    origins[[0, -1], 1] = 0.3

    def wanted(ray, hit):
        return hit.instance == (ray == count - 1)

    assert scene.intersect(origins, (1, 0, 0), filter=wanted).t[[0, -1]].tolist() == [1, 4]
    assert scene.intersect_all(origins, (1, 0, 0), filter=wanted).hits.t.tolist() == [1, 2, 4, 5]
    assert scene.count_crossings(origins, (1, 0, 0), filter=wanted).sum() == 4
    assert not scene.occluded(origins, (1, 0, 0), filter=lambda ray, hit: False).any()
    with pytest.raises(ZeroDivisionError):
        scene.intersect(*aimed_rays(5000), filter=lambda ray, hit: 1 / 0)
    nested = scene.intersect(
        origins[0], (1, 0, 0), filter=lambda ray, hit: scene.contains((hit.t - 1.1, 0.5, 0.5))
    )
    assert nested.t == 2


def test_a_query_needs_a_commit(device, cube_asset):
    scene = tetray.Scene(device)
    scene.commit()
    assert scene.intersect((0, 0, 0), (1, 0, 0)).t == np.inf
    scene.add(cube_asset)
    for origins in ((0, 0, 0), np.empty((0, 3))):
        with pytest.raises(tetray.Error, match="not committed"):
            scene.intersect(origins, (1, 0, 0))
