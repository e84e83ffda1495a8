import shutil
from dataclasses import replace

import pytest
import safetensors.torch
import torch
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import sketchdesk
from helpers import face
from sketchdesk.errors import SketchDeskError
from sketchdesk.models.card import ModelCard, read_card
from sketchdesk.models.registry import find_model, installed_models, user_models
from sketchdesk.models.version_1 import LineNet
from sketchdesk.models.weights import load_network, rewrite_card, save_model


def test_shipped_models_are_small_and_say_where_they_came_from():
    shipped = installed_models()
    assert set(shipped) == {"ink", "sheet", "doodles", "judge", "bucket-cup", "suitcase-envelope", "sock-rollerskates"}
    assert sum(path.stat().st_size for path in shipped.values()) < 25e6
    assert all(
        card.data and card.credits and card.command.startswith("sketchdesk train")
        for card in map(read_card, shipped.values())
    )


def test_a_model_in_the_users_folder_is_found_by_name(command):
    user_models().mkdir(parents=True)
    shutil.copy(find_model("ink", "cleanup"), user_models() / "mine.safetensors")
    (user_models() / "junk.safetensors").write_text("junk")
    assert not sketchdesk.clean(face(), model="mine").is_blank
    status, listing, errors = command("models")
    assert status == 0 and "mine  (cleanup" in listing and "junk.safetensors: is damaged" in errors


def test_foreign_files_are_refused(tmp_path):
    torch.save({"weight": torch.zeros(1)}, tmp_path / "pickled.pt")
    safetensors.torch.save_file({"weight": torch.zeros(1)}, tmp_path / "other.safetensors")
    for name in ("pickled.pt", "other.safetensors"):
        with pytest.raises(SketchDeskError, match=f"{name}: is damaged, or is not a SketchDesk model"):
            sketchdesk.clean(face(), model=tmp_path / name)


@pytest.mark.parametrize("sizes", [{"channels": [10**6] * 4}, {"channels": [8]}, {"channels": None}, {"depth": 3}])
def test_a_card_that_does_not_match_its_weights_is_refused(sizes, tmp_path):
    path = tmp_path / "a.safetensors"
    shutil.copy(find_model("ink", "cleanup"), path)
    rewrite_card(path, replace(read_card(path), architecture={"name": "line-net"} | sizes))
    with pytest.raises(SketchDeskError, match="do not match"):
        sketchdesk.clean(face(), model=path)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.integers(0, 420), st.binary(min_size=1, max_size=2))
def test_a_damaged_header_gives_a_clear_error_or_a_network(tmp_path, at, junk):
    save_model(
        path := tmp_path / "a.safetensors",
        LineNet([2] * 4),
        ModelCard("cleanup", {"name": "line-net", "channels": [2] * 4}),
    )
    data = path.read_bytes()
    path.write_bytes(data[:at] + junk + data[at + len(junk) :])
    try:
        assert load_network(path, LineNet)(torch.zeros(1, 4, 16, 16)).shape == (1, 5, 16, 16)
    except SketchDeskError as error:
        assert "a.safetensors" in str(error)
