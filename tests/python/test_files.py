"""Models, records, pickles, scene files and pictures."""

import copy
import inspect
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from shapes import MAP, aimed_rays, committed, cube, rigged_cube, sheet

import tetray


def test_records_are_frozen_values():
    wind = tetray.Wind(0.1, direction=np.array([0, 0, 1]))
    assert repr(wind) == "Wind(sway=0.1, direction=(0.0, 0.0, 1.0))"
    assert wind.replace(seed=3) == tetray.Wind(sway=0.1, direction=(0, 0, 1), seed=3) != wind
    assert len({wind, copy.deepcopy(wind)}) == 1
    with pytest.raises(AttributeError):
        wind.sway = 1
    with pytest.raises(ValueError, match="read-only"):
        cube().positions[0] = 1


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: tetray.Wind(swey=1), TypeError, "no field 'swey', only: sway"),
        (lambda: tetray.Wind("strong"), TypeError, "Wind: sway must be a number, not str"),
        (lambda: tetray.Wind(seed=-1), ValueError, "seed is -1"),
        (lambda: tetray.Camera(eye=(1, 2)), ValueError, r"Camera: eye must have the shape \(3,\)"),
        (lambda: tetray.Model([[0, 0, 0]]), TypeError, "Model needs triangles"),
        (lambda: tetray.Model([[0, 0, 0]], [[0.5, 0, 0]]), TypeError, "triangles must hold integers"),
        (
            lambda: tetray.Model([[0, 0, 0]], [[0, 0, 0, 0]]),
            ValueError,
            r"triangles must have the shape \(N, 3\)",
        ),
        (lambda: cube(materials=[1]), TypeError, r"materials\[0\] must be a tetray.Material"),
        (lambda: tetray.bake(tetray.Model([[0, 0, 0]], [[0, 0, 9]])), tetray.Error, "vertex 9"),
        (lambda: tetray.bake("Oak.glb"), TypeError, "model must be a tetray.Model, not str"),
        (lambda: tetray.Scene("cpu").add(cube()), TypeError, "asset must be a tetray.Asset, not Model"),
        (lambda: tetray.load("absent.glb"), tetray.Error, "absent.glb"),
    ],
)
def test_bad_values_are_named(make, error, message):
    with pytest.raises(error, match=message):
        make()


def leaf():
    """Its left half is transparent."""
    image = np.array([[[0, 255, 0, 0], [0, 255, 0, 255]]], np.uint8)
    material = tetray.Material(base_color_texture=tetray.Texture(0, nearest=True), alpha_cutoff=0.5)
    return sheet(uvs=[[0, 0], [1, 0], [1, 1], [0, 1]], materials=[material], images=[image])


@pytest.mark.parametrize("alpha", [True, False])
def test_rays_pass_the_transparent_part_of_a_texture(device, alpha):
    scene = tetray.Scene(device)
    scene.add(tetray.bake(leaf(), alpha=alpha))
    scene.commit()
    assert scene.occluded([[-0.5, 0, 1], [0.5, 0, 1]], (0, 0, -1)).tolist() == [not alpha, True]


def test_records_pickle():
    description = tetray.SceneDescription(
        [tetray.ObjectDescription(leaf(), np.eye(4), wind=tetray.Wind())],
        camera=tetray.Camera(MAP + 0.25, MAP),
        lighting=tetray.Lighting(sun=None, tints=[[1, 0, 0]]),
    )
    for record in (rigged_cube(), description, committed("cpu", cube()).commit(), tetray.list_devices()):
        assert pickle.loads(pickle.dumps(record)) == record


def test_an_asset_gives_the_same_hits_after_a_pickle_or_a_file(device, tmp_path):
    asset = tetray.bake(rigged_cube().replace(name="box"), deform="cage", tolerance=0.01)
    tetray.save(asset, tmp_path / "a box.tetray")
    pickled = pickle.loads(pickle.dumps(asset))
    assert (pickled.model.name, pickled.options) == ("box", asset.options)
    results = []
    for each in (asset, pickled, tetray.load_asset(tmp_path / "a box.tetray")):
        scene = tetray.Scene(device)
        scene.add(each).set_clip("slide", 1.5)
        scene.commit()
        results.append(scene.intersect(*aimed_rays(200)).raw)
    assert_array_equal(results[1:], [results[0]] * 2)
    assert asset.with_clip(asset.model.clips[0]).model.clips[2].duration == 2


def test_what_a_model_lacks_is_a_warning(tmp_path):
    path = tmp_path / "triangle.obj"
    path.write_text("mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n")
    with pytest.warns(UserWarning, match="absent.mtl"):
        model = tetray.load(path)
    assert model.positions[model.triangles].tolist() == [[[0, 0, 0], [1, 0, 0], [0, 2, 0]]]
    assert model.files[0] == path


def test_a_scene_file_is_posed_by_the_clock(device, tmp_path, cube_asset):
    tetray.save(cube_asset, tmp_path / "cube.tetray")
    (tmp_path / "scene.toml").write_text(
        "[camera]\neye = [500000.25, 0, 5000009]\ntarget = [500000, 0, 5000000]\n"
        '[[object]]\nmodel = "cube.tetray"\nposition = [500000, 0, 5000000]\nvelocity = [0, 0, 2]\n'
    )
    scene = tetray.AnimatedScene(tmp_path / "scene.toml", device)
    camera = scene.camera()
    assert_allclose(camera.eye, MAP + np.array([0.25, 0, 9]), rtol=0, atol=1e-3)
    scene.pose(1.5)
    assert scene.moves
    assert scene.intersect(np.add(camera.eye, (0, 0.5, 0)), (0, 0, -1)).t == pytest.approx(5, abs=1e-3)
    assert "meadow" in tetray.builtin_scene_names()


@pytest.mark.parametrize("place", [np.zeros(3), MAP])
def test_a_picture_of_a_sunlit_sheet_has_its_closed_form(device, tmp_path, place):
    scene = committed(device, sheet(materials=[tetray.Material((0.5, 0.25, 1))]), tetray.place(place))
    lighting = tetray.Lighting(sun=tetray.Sun((0, 0, 1), color=[np.pi] * 3, radius=0), environment=None)
    camera = tetray.Camera(place + np.array([0, 0, 5.1]), place)
    heard = []
    picture = tetray.render(scene, camera, lighting, width=24, height=16, samples=2, progress=heard.append)
    assert heard[-1] == 1
    assert_allclose(picture.pixels[8, 12], [0.5, 0.25, 1], rtol=1e-3)
    assert_array_equal(picture.pixels[0, 0], 0)
    picture.save(tmp_path / "a.PNG")
    picture.save(str(tmp_path / "a.npy"))
    assert_array_equal(tetray.load_image(tmp_path / "a.PNG"), picture.to_image())
    assert_array_equal(np.load(tmp_path / "a.npy"), picture.pixels)
    with pytest.raises(ValueError, match=r"\.png or \.npy"):
        picture.save(tmp_path / "a.gif")


def test_everything_public_has_a_docstring():
    for name, thing in vars(tetray._core).items():
        if name.startswith("_"):
            continue
        members = vars(thing).items() if inspect.isclass(thing) else ()
        for own, member in [("", thing), *members]:
            if own.startswith("_"):
                continue
            signatures = getattr(member, "__nb_signature__", None)
            assert signatures[0][1] if signatures else member.__doc__, f"{name}.{own}"
