import pytest
from shapes import cube, stem

import tetray


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    info = next(each for each in tetray.list_devices() if each.kind == request.param)
    if not info.available:
        pytest.skip(f"CUDA: {info.description}")
    return request.param


@pytest.fixture(scope="session")
def cube_asset():
    return tetray.bake(cube())


@pytest.fixture(scope="session")
def stem_asset():
    return tetray.bake(stem())


@pytest.fixture
def scene(device, cube_asset):
    """The cube [0, 1]^3, and another 3 along x."""
    scene = tetray.Scene(device)
    scene.add(cube_asset, tetray.place([[0, 0, 0], [3, 0, 0]]))
    scene.commit()
    return scene
