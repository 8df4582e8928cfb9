"""How a model computes on this machine. It changes speed, and is not saved with the model."""

from dataclasses import dataclass

from models.warping import Sampler, sample


@dataclass(frozen=True)
class Compute:
    dtype: str = "float32"  # of hidden layers; weights, pixels and coordinates stay in float32
    sample: Sampler = sample

    @property
    def policy(self) -> str:
        return "float32" if self.dtype == "float32" else f"mixed_{self.dtype}"


PLAIN = Compute()
