import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from shapes import MAP, committed, corners_of, crossings, cube, rigged_cube, stem

import tetray


def left_faces(scene, heights, **options):
    """The x at which rays along x first meet anything."""
    origins = np.array([[-10, height, 0.6] for height in heights])
    return scene.intersect(origins, (1, 0, 0), **options).t - 10


def stacked(device, model, **options):
    """Two copies, at the heights 0 and 10."""
    scene = tetray.Scene(device)
    return scene, scene.add(tetray.bake(model, **options), tetray.place([[0, 0, 0], [0, 10, 0]]))


def test_place_scales_turns_and_moves():
    transforms = tetray.place([[1, 2, 3], MAP + 0.001], (0, 90, 0), [[2], [1]])
    assert_allclose(transforms[0] @ [1, 0, 0, 1], [1, 2, 1], atol=1e-6)
    assert_array_equal(transforms[1, :, 3], MAP + 0.001)
    assert tetray.place((0, 0, 0)).tolist() == np.eye(3, 4).tolist()


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int32])
@pytest.mark.parametrize("rows", [3, 4])
def test_transforms_have_three_or_four_rows(device, dtype, rows):
    transforms = np.tile(np.eye(rows, 4, dtype=dtype), (2, 1, 1))
    transforms[:, :2, 3] = [[2, 0], [5, 10]]
    scene = committed(device, cube(), transforms)
    assert_allclose(left_faces(scene, [0.3, 10.3]), [2, 5])
    scene.copies[0].set_transforms(transforms[::-1])
    scene.commit()
    assert scene.intersect((-10, 0.3, 0.6), (1, 0, 0)).instance == 1


def test_edits_reach_only_their_slice(scene, stem_asset):
    copies = scene.copies[0]
    ray = (-1, 0.3, 0.6), (1, 0, 0)
    copies.set_ids([70, -5])
    copies[-1].set_materials(scene.add_material(tetray.Material((1, 0, 0))))
    copies[:1].set_culling("back")
    scene.commit()
    hits = scene.intersect_all(*ray).hits
    assert hits.id.tolist() == [70, -5, -5]
    assert scene.surfaces(hits).material_override.tolist() == [-1, 0, 0]
    assert scene.snapshot().materials[0].base_color == (1, 0, 0, 1)

    copies[0].remove()
    copies[1].set_asset(stem_asset)
    assert scene.commit().instances == 1
    assert [each.is_stale for each in copies] == [True, False]
    assert copies.asset.model.name == "stem"
    with pytest.raises(tetray.Error):
        copies[0].set_still()


@pytest.mark.parametrize("deform", ["cage", "exact"])
def test_rays_see_the_mesh_that_wind_has_bent(device, deform):
    scene = tetray.Scene(device)
    forest = scene.add(tetray.bake(stem(), deform=deform))
    forest.set_wind(tetray.Wind(0.2), time=0.5)
    assert scene.commit().posed == 1
    assert forest.form == deform
    assert forest.max_error == pytest.approx(forest.triangle_errors().max(), abs=1e-3)
    assert len(forest.posed_cage().triangles) >= forest.tetrahedra
    posed = forest.posed_mesh()
    assert posed.positions[:, 0].max() > 0.45
    corners = corners_of(posed)
    corners = corners[np.linalg.norm(np.cross(*np.diff(corners, axis=1).swapaxes(0, 1)), axis=1) > 1e-9]
    origins = np.random.default_rng(4).uniform([-0.5, 0, 5], [1, 4, 5], (60, 3))
    directions = np.tile([0.01, 0.02, -1], (60, 1))
    expected = crossings(corners, origins, directions)[..., 0].min(axis=1)
    assert_allclose(scene.intersect(origins, directions).t, expected, atol=1e-3)


def test_clips_joints_and_morph_weights_pose_a_rig(device):
    scene, copies = stacked(device, rigged_cube())

    def after(edit, *arguments, **options):
        edit(*arguments, **options)
        scene.commit()
        return pytest.approx(left_faces(scene, [0.3, 10.3]).tolist(), abs=1e-4)

    assert after(copies.set_clip, "slide", time=0.5) == [0.5, 0.5]
    assert after(copies.set_clip, 0, [0.25, 3]) == [0.25, 1]
    assert after(copies.set_clips, [0, 1], 0.5, weights=[[1, 1], [3, 1]], speeds=2) == [0.5, 0.75]
    joints = tetray.place([[[4, 0, 0]], [[5, 0, 0]]])
    assert after(copies.set_joints, joints) == [4, 5]
    assert after(copies.set_joints, joints, [[0], [1]]) == [4, np.inf]
    assert after(copies.set_still) == [0, 0]
    with pytest.raises(ValueError, match=r"'walk'.*'slide', 'stay'"):
        copies.set_clip("walk")


@pytest.mark.parametrize("of_cage", [True, False])
def test_given_vertices_may_have_keys(device, of_cage):
    scene, copies = stacked(device, cube(), **({"cage_resolution": (2, 2, 2)} if of_cage else {}))
    rest = copies.asset.cage_vertices if of_cage else copies.asset.rest_positions
    moves = np.array([[1, 2], [3, 7]])[..., None, None] * [1, 0, 0]
    (copies.set_cage_vertices if of_cage else copies.set_vertices)(rest + moves)
    scene.commit(duration=1)
    assert_allclose(left_faces(scene, [0.3, 10.3], time=0.5), [1.5, 5], atol=1e-4)


def test_a_mesh_at_map_coordinates_stays_precise(device):
    far = tetray.Model(cube().positions + MAP + 0.01, cube().triangles)
    assert_allclose(far.positions, cube().positions + MAP + 0.01, rtol=0, atol=1e-6)
    scene = committed(device, far)
    ray = MAP + np.array([0.3, 0.6, -1]), (0, 0, 1)
    assert scene.intersect(*ray).t == pytest.approx(1.01, abs=1e-4)
    scene.copies[0].set_vertices(scene.copies[0].asset.rest_positions + np.array([0, 0, 0.02]))
    scene.commit(viewpoint=tetray.Camera(ray[0], MAP).viewpoint())
    assert scene.intersect(*ray).t == pytest.approx(1.03, abs=1e-4)


def test_a_snapshot_keeps_its_frame_through_an_asynchronous_commit(device):
    scene = committed(device, cube())
    before = scene.snapshot()
    scene.copies[0].set_transforms(tetray.place((2, 0, 0)))
    pending = scene.commit_async()
    assert left_faces(scene, [0.3]) == 2
    assert pending.result().instances == 1
    assert pending.done()
    del scene, pending
    assert left_faces(before, [0.3]) == 0


@pytest.mark.parametrize(
    ("edit", "error", "message"),
    [
        (
            lambda c: c.set_transforms(np.eye(3)),
            ValueError,
            r"transforms must have the shape .* but has \(3, 3\)",
        ),
        (lambda c: c.set_transforms(np.zeros((3, 3, 4))), ValueError, r"\(2, 3, 4\) or \(2, keys, 3, 4\)"),
        (lambda c: c[0].set_transforms(np.eye(4) + np.eye(4, k=-3)), ValueError, "transposed"),
        (lambda c: c.set_transforms(np.full((2, 3, 4), np.nan)), tetray.Error, "transform 0 holds -?nan"),
        (
            lambda c: c.set_vertices(np.zeros((2, 7, 3))),
            ValueError,
            r"vertices must have the shape \(2, 8, 3\)",
        ),
        (lambda c: c.set_ids([1, 2, 3]), ValueError, r"ids must have the shape \(2,\)"),
        (lambda c: c.set_culling("left"), ValueError, "culling is 'left', but must be one of 'none'"),
        (lambda c: c.set_wind(tetray.Wind(sway=2)), tetray.Error, "sway"),
        (lambda c: c[::2], ValueError, "step"),
        (lambda c: c[2], IndexError, "only 2"),
    ],
)
def test_a_bad_edit_is_named_and_changes_nothing(scene, edit, error, message):
    with pytest.raises(error, match=message):
        edit(scene.copies[0])
    assert left_faces(scene, [0.3]) == 0


def test_only_auto_falls_back():
    cpu, cuda = tetray.list_devices()
    assert cpu.available
    assert tetray.Scene(device="auto").device.kind == ("cuda" if cuda.available else "cpu")
    assert "1 thread," in repr(tetray.Scene(tetray.Device("cpu", threads=1)))
    if not cuda.available:
        with pytest.raises(tetray.Error, match="CUDA is not available"):
            tetray.Scene("cuda")
    with pytest.raises(ValueError, match="device is 'gpu'"):
        tetray.Scene("gpu")
