"""Threads, signals and other processes. What could hang runs in a child with a time limit."""

import multiprocessing
import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.testing import assert_array_equal
from shapes import aimed_rays

import tetray

PRELUDE = f"""
import os, signal, sys, threading, time
sys.path.append({os.fspath(Path(__file__).parent)!r})
import numpy as np, tetray
from shapes import *
scene = committed("cpu", cube())

def is_interrupted(work):
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        work()
    except KeyboardInterrupt:
        return True
"""


def run(script):
    command = [sys.executable, "-W", "ignore", "-c", PRELUDE + textwrap.dedent(script)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, "")


def test_threads_edit_commit_and_query_one_scene(scene):
    rays = aimed_rays(2000)
    places = tetray.place([[[0, 0, 0], [3, 0, 0]], [[0, 0.5, 0], [2, 0, 0]]])
    copies, expected = scene.copies[0], []
    for transforms in places:
        copies.set_transforms(transforms)
        scene.commit()
        expected.append(scene.intersect(*rays).t)

    def work(turn):
        copies.set_transforms(places[turn % 2])
        scene.commit() if turn % 3 else scene.commit_async().result()
        found = scene.snapshot().intersect(*rays).t
        return any(np.array_equal(found, each) for each in expected)

    with ThreadPoolExecutor(4) as pool:
        results = pool.map(work, range(60))
        assert all(map(work, range(20)))
        assert all(results)


def test_a_progress_callback_can_end_a_render():
    run("""
        stop = threading.Event()
        threading.Timer(0.02, stop.set).start()
        def progress(done):
            if stop.is_set():
                sys.exit()
        tetray.render(scene, tetray.Camera(), samples=1 << 20, progress=progress)
    """)


def test_ctrl_c_ends_queries_and_renders():
    # Each would take minutes or more.
    run("""
        slow = committed("cpu", cube(), tetray.place(np.linspace(0, 0.01, 300)[:, None] * [1, 1, 1]))
        points = np.broadcast_to([0.5, 0.4, 0.3], (300_000_000, 3))
        assert is_interrupted(lambda: slow.count_crossings(points, (1, 0, 0)))
        assert is_interrupted(lambda: slow.contains(points))
        assert is_interrupted(lambda: tetray.render(scene, tetray.Camera(), samples=1 << 20))
        assert scene.intersect(points[0], (1, 0, 0)).t == 0.5
    """)


def test_a_scene_is_usable_after_ctrl_c_in_a_commit_that_bakes():
    run("""
        model = stem(300, 300)
        scene.add(tetray.bake(model), tetray.place((9, 0, 0)))
        # With many cores the commit may end first, and then the pause takes the signal.
        assert is_interrupted(lambda: (scene.commit(), signal.pause()))
        assert abs(scene.intersect((9, 1, 0), (1, 0, 0)).t - 0.4) < 1e-3
        # The process then ends while this goes on.
        assert is_interrupted(lambda: tetray.bake(model, deform="cage", cage_resolution=(99, 99, 99)))
    """)


def test_a_forked_child_works_or_says_why_not():
    run("""
        rays = aimed_rays(50_000)
        expected = scene.intersect(*rays).t

        def in_child(check):
            if (child := os.fork()) == 0:
                os._exit(0 if check() else 1)
            return os.waitpid(child, 0)[1] == 0

        def works():
            scene.commit()
            scenes = scene, committed("cpu", cube())
            return all(np.array_equal(each.intersect(*rays).t, expected) for each in scenes)

        def refuses():
            try:
                scene.intersect(*rays)
            except tetray.Error as error:
                return "forked" in str(error)

        assert works() and in_child(works)
        inside, leave = threading.Event(), threading.Event()
        wait = lambda ray, hit: inside.set() or leave.wait()
        threading.Thread(target=lambda: scene.intersect((0.5, 0.4, 0.3), (1, 0, 0), filter=wait)).start()
        inside.wait()
        was_refused = in_child(refuses)
        leave.set()
        assert was_refused
    """)


def test_the_process_ends_cleanly_while_a_daemon_thread_queries():
    run("""
        rays = aimed_rays(20_000)
        def forever():
            while True:
                scene.intersect(*rays)
        threading.Thread(target=forever, daemon=True).start()
        time.sleep(0.02)
        assert "torch" not in sys.modules
    """)


def test_assets_and_results_cross_a_process_pool(cube_asset):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        hits, cloud = pool.apply_async(trace, [cube_asset]).get(120)
    own_hits, own_cloud = trace(cube_asset)
    assert_array_equal(hits.raw, own_hits.raw)
    assert len(cloud) > 0
    assert_array_equal(cloud.position, own_cloud.position)


def trace(asset):
    scene = tetray.Scene("cpu")
    scene.add(asset)
    scene.commit()
    lidar = tetray.Lidar(tetray.SensorPose((0.5, 0.5, 3)), beams=[0], columns=90)
    return scene.intersect(*aimed_rays(100)), tetray.scan_points(scene, lidar)
