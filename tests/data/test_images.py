from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from roccore.data import images


@pytest.mark.parametrize("name", ["a.png", "a.JPG", "a.bmp", "a.gif", "a.tiff"])
def test_a_picture_is_found_beside_the_data_and_made_small(tmp_path, name):
    (tmp_path / "pictures").mkdir()
    Image.new("RGB", (400, 200), "blue").save(tmp_path / "pictures" / name)
    for text in (f"pictures/{name}", f"pictures\\{name}", str(tmp_path / "pictures" / name)):
        picture = images.thumbnail(text, tmp_path, 100)
        assert picture[:2] == (100, 50) and picture.rgba[2] > 250


def test_sixteen_bits_keep_their_shades(tmp_path):
    Image.fromarray(np.array([[1000, 2000, 3000]], np.uint16)).save(tmp_path / "scan.png")
    assert list(images.thumbnail("scan.png", tmp_path, 100).rgba[::4]) == pytest.approx([0, 127, 255], abs=1)


@pytest.mark.parametrize("start", ["https://", "s3://", "file://", "//", "\\\\", "/\\", "\\\\?\\UNC\\", "\\??\\UNC\\"])
def test_an_address_or_a_share_is_refused_by_its_spelling(start):
    assert not images.is_local_image(f"{start}host.invalid/a.png") and images.is_local_image("C:\\data\\a.png")


def test_nothing_is_looked_up_for_a_refused_path(tmp_path, monkeypatch):
    Image.new("L", (4, 4)).save(tmp_path / "a.png")
    monkeypatch.setattr(Path, "is_file", lambda _path: pytest.fail("it was looked up"))
    assert "on this computer" in images.thumbnail(f"//{tmp_path.relative_to(tmp_path.anchor)}/a.png", tmp_path, 100)


def test_a_missing_damaged_or_oversized_image_gives_its_reason(tmp_path, monkeypatch):
    Image.effect_noise((64, 64), 50).save(tmp_path / "a.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "a.png").read_bytes()[:200])
    assert "not found" in images.thumbnail("none.png", tmp_path, 100)
    assert "could not be read" in images.thumbnail("cut.png", tmp_path, 100)
    for limit in ("MOST_PIXELS", "MOST_BYTES"):
        with monkeypatch.context() as patch:
            patch.setattr(images, limit, 100)
            assert "too large" in images.thumbnail("a.png", tmp_path, 100)
