import numpy as np
import pytest
from safetensors.numpy import save_file

from narrator import ModelError
from narrator.models import Watcher
from narrator.models.local.engine import Engine
from narrator.models.local.source import find_source

ROUNDING = 0.25
# The second layer's products, as the graph numbers them.
PRODUCTS = {
    4: ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    5: ("self_attn.o_proj",),
    6: ("mlp.gate_proj", "mlp.up_proj"),
    7: ("mlp.down_proj",),
}


@pytest.fixture
def folder(checkpoint):
    return find_source(str(checkpoint)).folder(Watcher())


def test_the_adapter_acts_as_if_merged_and_leaves_the_judge_alone(
    folder, weights, reference, tmp_path, monkeypatch
):
    rng, adapter = np.random.default_rng(1), {}
    for number, names in PRODUCTS.items():
        names = [f"model.layers.1.{name}.weight" for name in names]
        joined = np.concatenate([weights[name] for name in names])
        down = adapter[f"{number}.down"] = rng.normal(0, 0.2, (joined.shape[1], 4)).astype(np.float16)
        up = adapter[f"{number}.up"] = rng.normal(0, 0.2, (4, len(joined))).astype(np.float16)
        joined += (down.astype(np.float32) @ up).T
        for name, part in zip(
            names, np.split(joined, np.cumsum([len(weights[n]) for n in names])), strict=False
        ):
            monkeypatch.setitem(weights, name, part)
    save_file(adapter, tmp_path / "adapter.safetensors")
    plain, engine = Engine(folder), Engine(folder, tmp_path / "adapter.safetensors")
    tokens = engine.tokens("The dog ran")
    untouched = plain.read(tokens, "judge")["scores"]
    assert np.abs(engine.read(tokens, "tell", adapted=True)["scores"] - reference(tokens)).max() < ROUNDING
    assert np.abs(untouched - reference(tokens)).max() > 3 * ROUNDING
    assert np.array_equal(engine.read(tokens, "tell")["scores"], untouched)


@pytest.mark.parametrize("fault", ["missing", "damaged", "for another model"])
def test_an_adapter_that_will_not_load_is_an_error(folder, tmp_path, fault):
    adapter = tmp_path / "adapter.safetensors"
    if fault == "damaged":
        adapter.write_text("version https://git-lfs")
    elif fault == "for another model":
        save_file({"0.down": np.ones((9, 4), np.float16), "0.up": np.ones((4, 9), np.float16)}, adapter)
    with pytest.raises(ModelError, match="trained weights"):
        Engine(folder, adapter)
