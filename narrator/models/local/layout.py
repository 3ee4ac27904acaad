"""The shape of a language model, from its config.json."""

from pathlib import Path
from typing import Literal

from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError

from narrator.errors import UserError

SUPPORTED = "local runs Llama-style ChatML models in safetensors files, such as the SmolLM2 Instruct family"


class Layout(BaseModel):
    model_type: Literal["llama"]
    hidden_act: Literal["silu"] = "silu"
    attention_bias: Literal[False] = False
    mlp_bias: Literal[False] = False
    rope_scaling: None = None
    hidden_size: int
    num_hidden_layers: int
    num_attention_heads: int
    num_key_value_heads: int
    rms_norm_eps: float
    # Transformers 5 saves these under rope_parameters.
    rope_theta: float = Field(
        validation_alias=AliasChoices(AliasPath("rope_parameters", "rope_theta"), "rope_theta")
    )
    rope_type: Literal["default"] = Field(
        "default", validation_alias=AliasPath("rope_parameters", "rope_type")
    )

    @property
    def head_size(self) -> int:
        return self.hidden_size // self.num_attention_heads

    @classmethod
    def read(cls, config: Path) -> "Layout":
        try:
            return cls.model_validate_json(config.read_bytes())
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"])) or "contents"
            raise UserError(
                f"This model cannot be run here because of the {field} in its config.json: {SUPPORTED}. "
                "Other models work through Ollama: --model ollama:NAME."
            ) from error
