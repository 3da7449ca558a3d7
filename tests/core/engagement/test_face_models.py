import shutil
from zipfile import ZipFile

import pytest

from child_behavior.models import faces
from support.recordings import need_face_models


@pytest.fixture
def copied(tmp_path):
    need_face_models()
    return shutil.copytree(faces.cache_folder(), tmp_path / "stick")


def test_a_robot_with_no_network_takes_them_from_a_folder_or_the_wheel(cli, copied, tmp_path):
    with ZipFile(tmp_path / "mediapipe.whl", "w") as wheel:
        for name in faces.SHA256:
            wheel.write(copied / name, f"mediapipe/modules/face/{name}")
    for source in (copied, tmp_path / "mediapipe.whl"):
        target = tmp_path / f"from_{source.stem}"
        assert cli("models", "fetch", "--from", source, "--to", target).status == 0
        assert faces.missing(target) == []


def test_a_wrong_checksum_is_refused_by_name(cli, copied, tmp_path):
    (copied / faces.MESH).write_bytes(b"not a network")
    refused = cli("models", "fetch", "--from", copied, "--to", tmp_path / "robot")
    assert refused.status == 1
    assert faces.MESH in refused.err and "checksum" in refused.err
    assert not (tmp_path / "robot" / faces.MESH).exists()


def test_a_damaged_cache_names_the_command_that_mends_it(copied):
    (copied / faces.IRIS).write_bytes(b"")
    with pytest.raises(faces.FaceModelsMissingError, match="models fetch"):
        faces.read_network(copied, faces.IRIS)
