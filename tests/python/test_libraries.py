"""PyTorch, CuPy and JAX. Each is skipped where it, or its GPU, is absent."""

import gc
import os
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from shapes import MAP, aimed_rays, committed, cube, rigged_cube, sheet

import tetray

# Or JAX takes most of the GPU's memory for itself.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def need_cuda():
    cuda = tetray.list_devices()[1]
    if not cuda.available:
        pytest.skip(f"CUDA: {cuda.description}")


class Torch:
    def __init__(self, device):
        self.torch, self.device = pytest.importorskip("torch"), device
        if device == "cuda" and not self.torch.cuda.is_available():
            pytest.skip("PyTorch has no GPU")

    def give(self, array):
        return self.torch.tensor(np.ascontiguousarray(array), device=self.device)

    def take(self, tensor):
        assert isinstance(tensor, self.torch.Tensor)
        assert tensor.device.type == self.device
        return tensor.cpu().numpy()


class CuPy:
    device = "cuda"

    def __init__(self):
        self.cupy = pytest.importorskip("cupy")
        self.give = self.cupy.asarray

    def take(self, array):
        assert isinstance(array, self.cupy.ndarray)
        return array.get()


class Jax:
    device = "cuda"

    def __init__(self):
        self.jax = pytest.importorskip("jax")
        if self.jax.default_backend() != "gpu":
            pytest.skip("JAX has no GPU")
        self.jax.config.update("jax_enable_x64", True)
        self.give = self.jax.numpy.asarray

    def take(self, array):
        assert isinstance(array, self.jax.Array)
        assert array.device.platform == "gpu"
        return np.asarray(array)


LIBRARIES = {"torch-cpu": lambda: Torch("cpu"), "torch-cuda": lambda: Torch("cuda"), "cupy": CuPy, "jax": Jax}


@pytest.fixture(params=LIBRARIES)
def library(request):
    if request.param != "torch-cpu":
        need_cuda()
    return LIBRARIES[request.param]()


@pytest.fixture
def torch():
    """With a GPU."""
    need_cuda()
    return Torch("cuda").torch


def cubes(device):
    return committed(device, cube(), tetray.place([[0, 0, 0], [3, 0, 0]]))


def answers(scene, origins, directions):
    hits = scene.intersect(origins, directions)
    surfaces, nearest = scene.surfaces(hits), scene.closest_points(origins)
    every = scene.intersect_all(origins, directions)
    return [
        *(
            hits.t,
            hits.instance,
            hits.triangle,
            hits.uv,
            hits.found,
            hits[hits.found if hits.shape else ...].t,
        ),
        *(surfaces.position, surfaces.normal, surfaces.spawn(directions)),
        *(nearest.distance, nearest.position, scene.surfaces(nearest.hits).normal),
        *(every.offsets, every.hits.t, scene.count_crossings(origins, directions)),
        *(scene.occluded(origins, directions), scene.contains(origins), scene.signed_distances(origins)),
    ]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("shape", [(20, 30), (), (0,)])
def test_results_are_in_the_library_of_the_rays(library, dtype, shape):
    scene = cubes(library.device)
    rays = [each.reshape(*shape, 3).astype(dtype) for each in aimed_rays(int(np.prod(shape)))]
    for found, expected in zip(answers(scene, *map(library.give, rays)), answers(scene, *rays), strict=True):
        found = library.take(found)
        assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
        assert_allclose(found, expected, atol=1e-6)


def test_strided_broadcast_and_mixed_arguments(library):
    scene = cubes(library.device)
    origins, directions = aimed_rays(40)
    masks = np.arange(40) % 2

    def ask(give):
        table = give(np.hstack([origins, directions]))
        return [
            scene.intersect(table[::2, :3], table[::2, 3:]).t,
            scene.intersect(table[:, None, :3], table[:7, 3:]).t,
            scene.intersect((-1, 0.5, 0.5), table[:, 3:], tmax=give(np.full(40, 0.5)), mask=give(masks)).t,
            scene.intersect(origins, table[:, 3:], tmin=np.full(40, 0.9)).t,
            scene.intersect(give(np.array([[-2, -1, -1]])), give(np.array([4, 3, 3], np.float16))).t,
        ]

    for found, expected in zip(ask(library.give), ask(np.asarray), strict=True):
        assert_array_equal(library.take(found), expected)


def test_positions_at_map_coordinates(library):
    scene = committed(library.device, cube(), tetray.place(MAP))
    hits = scene.intersect(library.give(MAP + np.array([[0.3, 0.6, -1]])), (0, 0, 1))
    assert_allclose(library.take(scene.surfaces(hits).position) - MAP, [[0.3, 0.6, 0]], atol=1e-3)


def test_edits_take_the_library_s_arrays(library):
    give = library.give
    model = rigged_cube()
    asset = tetray.bake(model.replace(positions=give(np.array(model.positions))), cage_resolution=(2, 2, 2))
    scene = tetray.Scene(library.device)
    copies = scene.add(asset, give(tetray.place([[1, 0, 0]])))

    def after(edit, array):
        edit(give(np.asarray(array)))
        scene.commit()
        return scene.intersect((-10, 0.3, 0.6), (1, 0, 0))

    assert after(copies.set_ids, [7]).id == 7
    moved = np.eye(4, dtype=np.float32) + 2 * np.eye(4, k=3, dtype=np.float32)
    assert after(copies.set_transforms, [moved]).t == pytest.approx(12, abs=0.01)
    assert after(copies.set_joints, [[moved]]).t == pytest.approx(14, abs=0.01)
    assert after(lambda times: copies.set_clip(0, times), [0.5]).t == pytest.approx(12.5, abs=0.01)
    cage = asset.cage_vertices + np.array([3, 0, 0])
    assert after(copies.set_cage_vertices, [cage]).t == pytest.approx(15, abs=0.01)


def test_sensors_give_arrays_like_the_one_given(library):
    scene = committed(library.device, sheet(4))
    like = library.give(np.zeros(1))
    camera, lidar = (
        tetray.CameraSensor(tetray.Camera(), 16, 8),
        tetray.Lidar(tetray.SensorPose((0, 0, 5)), columns=32),
    )
    for sense, sensor, names in (
        (tetray.capture, camera, ("depth", "normal", "instance")),
        (tetray.scan, lidar, ("range", "intensity", "position")),
        (tetray.scan_points, lidar, ("range", "position", "beam", "return_number")),
    ):
        found, expected = sense(scene, sensor, like=like), sense(scene, sensor)
        for name in names:
            assert_array_equal(library.take(getattr(found, name)), getattr(expected, name))


def test_results_pickle_in_their_library(library):
    hits = committed(library.device, cube()).intersect(*map(library.give, aimed_rays(50)))
    assert_array_equal(library.take(pickle.loads(pickle.dumps(hits)).t), library.take(hits.t))


def test_a_field_outlives_its_results(library):
    scene = cubes(library.device)
    origins, directions = aimed_rays(100_000)
    kept = scene.intersect(library.give(origins), library.give(directions)).t
    gc.collect()
    for _ in range(3):
        scene.intersect(library.give(origins), library.give(-directions))
    assert_array_equal(library.take(kept), scene.intersect(origins, directions).t)


def test_gpu_arrays_are_refused_by_a_cpu_scene(library):
    if library.device == "cpu":
        pytest.skip("these arrays are on the host")
    origins = library.give(np.zeros((2, 3)))
    with pytest.raises(ValueError, match="origins is on the GPU, but the scene is on the CPU"):
        cubes("cpu").intersect(origins, (1, 0, 0))
    with pytest.raises(ValueError, match="hits is on the GPU"):
        cubes("cpu").surfaces(cubes("cuda").intersect(origins, (1, 0, 0)))


def test_tensors_that_require_gradients_are_read_as_they_are():
    torch = pytest.importorskip("torch")
    origins = torch.tensor([[-1, 0.3, 0.6]], requires_grad=True)
    t = cubes(origins.device).intersect(origins, torch.tensor([1, 0, 0], dtype=torch.bfloat16)).t
    assert t.tolist() == [1]
    assert not t.requires_grad


def test_jax_arrays_on_the_host_give_numpy_arrays():
    jax = pytest.importorskip("jax")
    rays = aimed_rays(50)
    given = [jax.device_put(each, jax.devices("cpu")[0]) for each in rays]
    assert_array_equal(cubes("cpu").intersect(*given).t, cubes("cpu").intersect(*rays).t, strict=True)


def test_work_follows_the_current_stream_of_pytorch(torch):
    scene = cubes("cuda")
    origins = torch.full((1000, 3), 50.0, device="cuda")
    right = torch.tensor([-1, 0.3, 0.6], device="cuda")
    transforms = torch.zeros((2, 3, 4), device="cuda")
    moved = torch.tensor(tetray.place([[1, 0, 0], [3, 0, 0]]), dtype=torch.float32, device="cuda")
    # Loading a kernel waits for the whole GPU, and would hide a race.
    scene.intersect(origins, (1, 0, 0))
    origins.clone().copy_(right)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        origins.copy_(right)
        assert (scene.intersect(origins, (1, 0, 0)).t == 1).all()
        torch.cuda._sleep(200_000_000)
        transforms.copy_(moved)
        scene.copies[0].set_transforms(transforms)
        assert len(scene.commit().left_out) == 0
        assert (scene.intersect(origins, (1, 0, 0)).t == 2).all()


def test_nothing_is_copied_to_or_from_the_host(torch):
    scene = committed("cuda", cube())
    origins, directions = (torch.tensor(each, device="cuda") for each in aimed_rays(10_000))
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        hits = scene.intersect(origins, directions)
        fields = hits.t, hits.instance, hits.uv, scene.surfaces(hits).normal
    names = [event.name.lower() for event in profile.events()]
    assert all(field.is_cuda for field in fields)
    assert any("trace_rays" in name for name in names)
    assert not any("memcpy" in name for name in names)


def test_results_lie_in_the_memory_of_pytorch(torch):
    scene = cubes("cuda")
    origins = torch.zeros((1 << 20, 3), device="cuda")
    gc.collect()
    before = torch.cuda.memory_allocated()
    hits = scene.intersect(origins, (1, 0, 0))
    assert torch.cuda.memory_allocated() - before >= hits.raw.numel() * 4
    assert hits.t.data_ptr() == hits.raw.data_ptr()
    del hits
    assert torch.cuda.memory_allocated() == before


def test_a_bare_dlpack_array_on_the_gpu_gives_bare_ones(torch):
    class Bare:
        def __init__(self, array):
            tensor = torch.tensor(array, device="cuda")
            self.__dlpack__, self.__dlpack_device__ = tensor.__dlpack__, tensor.__dlpack_device__

    scene = cubes("cuda")
    rays = aimed_rays(100)
    t = torch.from_dlpack(scene.intersect(*map(Bare, rays)).t)
    assert t.is_cuda
    assert_array_equal(t.cpu(), scene.intersect(*rays).t)
