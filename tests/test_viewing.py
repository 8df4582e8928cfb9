import shutil

import cv2
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

import lfnets
from data_pipeline.images import read_image
from data_pipeline.output import write_text
from lfnets.evaluation.metrics import psnr
from lfnets.viewing.page import page
from lfnets.viewing.tone import Tone


@pytest.fixture(scope="module")
def plane():
    return lfnets.render_scene(3, (5, 5), (64, 64), (-1, -1), objects=0).stream().collect()


@pytest.fixture
def render(command, tmp_path, plane):
    source = lfnets.write(tmp_path / "plane", plane)

    def run(name, *options):
        assert command("render", source, tmp_path / name, "--overwrite", *options)[0] == 0
        return tmp_path / name

    return run


def likeness(path, view):
    return psnr(read_image(path) / np.float32(255), view)


def test_a_plane_is_sharp_only_at_its_disparity(render, plane):
    centre = plane.view(2, 2)
    assert likeness(render("a.png", "--focus", -1), centre) > 50
    assert likeness(render("a.png", "--focus-at", "30,20"), centre) > 45
    assert likeness(render("a.png", "--focus", 1), centre) < 35
    assert likeness(render("a.png", "--focus", 1, "--aperture", 0), centre) == 100


def test_viewpoint_and_tone(render, plane):
    assert likeness(render("a.png", "--viewpoint", "-2,1"), plane.view(0, 3)) == 100
    tone = "--gamma", 2, "--exposure", -1, "--white-balance", "2,1,1"
    expected = np.sqrt(plane.view(2, 2) * np.float32([1, 0.5, 0.5]))
    assert likeness(render("a.png", "--aperture", 0, *tone), expected) > 55


@pytest.mark.parametrize(("name", "kind"), [("a.gif", "wiggle"), ("a.webp", "focus")])
def test_animations_loop(render, name, kind):
    with Image.open(render(name, "--animate", kind, "--frames", 6)) as animation:
        assert (animation.n_frames, animation.info["loop"]) == (6, 0)


def test_render_refuses_what_it_cannot_show(refused, folder, tmp_path):
    assert "outside" in refused("render", folder, tmp_path / "a.png", "--viewpoint", "3,0")
    assert "outside" in refused("render", folder, tmp_path / "a.png", "--focus-at", "56,0")
    assert "part of the input" in refused("render", folder, folder / "00_00.png", "--overwrite")


@pytest.mark.skipif(not shutil.which("chromium"), reason="the page's test needs chromium")
def test_the_page_in_a_browser(tmp_path, plane):
    name = "</script><img src=x onerror=alert(1)>/* data */"
    inverted = plane.map(lambda view: 1 - view)
    write_text(tmp_path / "page.html", page([(name, plane), ("other", inverted)], Tone()))
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        errors, requests = [], []
        tab.on("pageerror", errors.append)
        tab.on("request", requests.append)
        tab.goto((tmp_path / "page.html").as_uri())
        tab.get_by_text("row 2.0, column 2.0").wait_for()

        def pixels(canvas="view", **sliders):
            for slider, value in sliders.items():
                tab.fill(f"#{slider}", str(value))
            found = tab.evaluate(
                """async (id) => {
                    await new Promise(requestAnimationFrame);
                    const c = document.getElementById(id);
                    return [...c.getContext("2d").getImageData(0, 0, c.width, c.height).data];
                }""",
                canvas,
            )
            return np.float32(found).reshape(-1, 64, 4)[..., :3] / 255

        assert tab.locator("img").count() == 0
        assert name in tab.inner_text("#names")
        assert psnr(pixels(split=0)[:, 1:], inverted.view(2, 2)[:, 1:]) > 33
        assert psnr(pixels(split=1), plane.view(2, 2)) > 33
        lines = cv2.resize(np.asarray(plane)[2, :, 31], (64, 72), interpolation=cv2.INTER_NEAREST)
        assert np.median(np.abs(pixels("across") - lines)) < 0.02
        blurred, sharp = (psnr(pixels(aperture=4, focus=f), plane.view(2, 2)) for f in (0, -1))
        assert sharp > blurred + 3

        box = tab.locator("#view").bounding_box()
        tab.mouse.move(box["x"] + 10, box["y"] + box["height"] - 10)
        tab.mouse.down()
        tab.mouse.move(box["x"] + box["width"] - 10, box["y"] + 10)
        tab.mouse.up()
        assert psnr(pixels(aperture=0), plane.view(4, 0)) > 33
        assert (errors, len(requests)) == ([], 1)
