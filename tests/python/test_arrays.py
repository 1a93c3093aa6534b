"""Every way to give an array yields the hits of plain float32."""

import gc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from shapes import aimed_rays

import tetray


class OnlyDLPack:
    def __init__(self, array, device=None):
        self.array, self.device = array, device

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.device or self.array.__dlpack_device__()


def unaligned(array):
    packed = np.zeros(len(array), [("pad", "u1"), ("value", "f4", 3)])
    packed["value"] = array
    return packed["value"]


def read_only(array):
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)


LAYOUTS = {
    "float64": lambda a: a.astype(np.float64),
    "longdouble": lambda a: a.astype(np.longdouble),
    "big-endian": lambda a: a.astype(">f4"),
    "columns": np.asfortranarray,
    "part of a table": lambda a: np.hstack([a, a, a])[:, 3:6],
    "backwards": lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": unaligned,
    "read-only": read_only,
    "list": np.ndarray.tolist,
    "memoryview": memoryview,
    "DLPack": OnlyDLPack,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_the_same_hits(scene, layout):
    rays = aimed_rays(100)
    assert_array_equal(scene.intersect(*map(LAYOUTS[layout], rays)).raw, scene.intersect(*rays).raw)


@pytest.mark.parametrize("dtype", [np.int8, np.int64, np.float16])
def test_integers_and_halves_are_numbers_too(scene, dtype):
    assert scene.intersect(np.array([[-2, -1, -1]], dtype), np.array([4, 3, 3], dtype)).t.tolist() == [0.5]


@pytest.mark.parametrize(
    "shapes",
    [
        ((), (4, 5)),
        ((4, 5), ()),
        ((4, 1), (5,)),
        ((1,), (2, 1, 3)),
        ((2, 3, 4), (3, 4)),
        ((0,), ()),
        ((3, 0), (1,)),
        ((), ()),
    ],
)
def test_arguments_broadcast(scene, shapes):
    origins = aimed_rays(int(np.prod(shapes[0])))[0].reshape(*shapes[0], 3) / 40 + 0.5
    directions = aimed_rays(int(np.prod(shapes[1])))[1].reshape(*shapes[1], 3)
    shape = np.broadcast_shapes(*shapes)
    flat = [np.broadcast_to(each, (*shape, 3)).reshape(-1, 3).copy() for each in (origins, directions)]
    hits = scene.intersect(origins, directions)
    assert hits.shape == shape
    assert hits.uv.shape == (*shape, 2)
    assert_array_equal(hits.t, scene.intersect(*flat).t.reshape(shape), strict=True)


def test_a_window_of_an_image_is_read_in_order(scene):
    origins, directions = (each.reshape(10, 10, 3)[1::2, 2:7] for each in aimed_rays(100))
    assert_array_equal(
        scene.intersect(origins, directions).t, scene.intersect(origins.copy(), directions.copy()).t
    )


def test_one_ray_gives_scalars_and_no_rays_give_nothing(scene):
    hit = scene.intersect([-1, 0.3, 0.6], np.array([0, 0, 1.0])[::-1])
    assert (hit.t, hit.instance, hit.found) == (1, 0, True)
    assert isinstance(hit.t, np.float32)
    assert scene.intersect([], []).t.shape == (0,)
    assert scene.intersect_all([], []).offsets.tolist() == [0]
    assert scene.surfaces(scene.intersect([], [])).position.shape == (0, 3)


def test_fields_are_views_that_outlive_their_results(scene):
    rays = aimed_rays(50_000)
    hits = scene.intersect(*rays)
    assert np.shares_memory(hits.t, hits.raw)
    kept, expected = np.from_dlpack(hits.t), hits.t.copy()
    del hits
    gc.collect()
    for _ in range(3):
        scene.intersect(rays[0], -rays[1])
    assert_array_equal(kept, expected)


ONE = (0, 0, 1)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (
            {"origins": np.zeros((5, 2))},
            ValueError,
            r"origins must have the shape \(\.\.\., 3\), but has \(5, 2\)",
        ),
        ({"directions": 1.0}, ValueError, r"directions must have the shape \(\.\.\., 3\), but has \(\)"),
        ({"origins": np.zeros((5, 3)), "tmax": np.ones(4)}, ValueError, r"origins \(5, 3\), tmax \(4,\)"),
        ({"origins": [[0, 0, 0], [1, 1]]}, ValueError, "origins must be a regular array"),
        ({"origins": np.zeros(3, complex)}, TypeError, "origins must hold real numbers, not complex128"),
        ({"origins": np.zeros(3, bool)}, TypeError, "origins must hold real numbers, not bool"),
        ({"directions": "up"}, TypeError, "directions must hold real numbers, not str"),
        ({"mask": [1.5]}, TypeError, "mask must hold integers, not float64"),
        ({"mask": 2**32}, ValueError, "mask is 4294967296"),
        ({"mask": [2**32]}, ValueError, "mask holds 4294967296"),
        ({"origins": None}, TypeError, "origins must hold real numbers, not NoneType"),
        ({"tmax": None}, TypeError, "tmax must hold real numbers, not NoneType"),
        ({"filter": 3}, TypeError, "filter must be a function"),
        ({"origins": OnlyDLPack(np.zeros(3), (2, 1))}, ValueError, "origins is on cuda:1"),
        (
            {"origins": OnlyDLPack(np.zeros(3), (2, 0))},
            ValueError,
            "origins is on the GPU, but the scene is on the CPU",
        ),
    ],
)
def test_an_error_names_the_argument(arguments, error, message):
    with pytest.raises(error, match=message):
        tetray.Scene("cpu").intersect(**{"origins": ONE, "directions": ONE, **arguments})
