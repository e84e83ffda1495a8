"""The network that names a doodle. It sees a picture, so the order of the strokes does not matter."""

from collections.abc import Sequence

from torch import Tensor, nn

from sketchdesk.models.layers import convolution


class Recogniser(nn.Module):
    def __init__(self, words: Sequence[str], side: int, channels: Sequence[int]) -> None:
        super().__init__()
        self.words, self.side = list(words), side
        first, second, third, fourth = channels
        self.body = nn.Sequential(
            convolution(1, first, 2, 6),
            convolution(first, second, 2),
            convolution(second, second),
            convolution(second, third, 2),
            convolution(third, third),
            convolution(third, fourth, 2),
            convolution(fourth, 2 * fourth, size=1),
        )
        self.head = nn.Linear(2 * fourth, len(words))

    def forward(self, pictures: Tensor) -> Tensor:
        """(batch, side, side) bytes to a logit for each word."""
        logits: Tensor = self.head(self.body(pictures[:, None] / 255).mean((2, 3)))
        return logits
