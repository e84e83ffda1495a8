"""The network that draws a word: a causal transformer that picks each point from a grid.

A point is chosen in three steps, each knowing the ones before: the pen's state, then x, then y.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from sketchdesk.drawing.stroke5 import Pen
from sketchdesk.models.layers import embedding, store_as
from sketchdesk.models.paths import WAVES, waves
from sketchdesk.models.recogniser import Recogniser


class _Block(nn.Module):
    def __init__(self, width: int, words: int) -> None:
        super().__init__()
        self.heads = width // 32
        self.word = embedding(words, width)
        self.attend = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width, bias=False))
        self.merge = nn.Linear(width, width, bias=False)
        self.mlp = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 3 * width), nn.ReLU(), nn.Linear(3 * width, width)
        )
        store_as(self, "mlp", "think")

    def forward(self, features: Tensor, words: Tensor, memory: Tensor | None = None) -> Tensor:
        """`memory` holds keys and values up to the one point in `features`, whose own it receives."""
        features = features + self.word(words)[:, None]
        parts = self.attend(features).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        if memory is None:
            mixed = functional.scaled_dot_product_attention(parts[0], parts[1], parts[2], is_causal=True)
        else:
            memory[..., -1:, :] = parts[1:]
            mixed = functional.scaled_dot_product_attention(parts[0], memory[0], memory[1])
        features = features + self.merge(mixed.transpose(1, 2).flatten(2))
        result: Tensor = features + self.mlp(features)
        return result


class _Axis(nn.Module):
    """Logits over the grid: the sum of a wish for a place and a wish for a length of move."""

    def __init__(self, width: int, grid: int) -> None:
        super().__init__()
        self.grid = grid
        self.mix = nn.Linear(width, width)
        self.pen = embedding(len(Pen), width)
        self.head = nn.Linear(width, 3 * grid - 1)

    def forward(self, features: Tensor, pen: Tensor, previous: Tensor) -> Tensor:
        grid = self.grid
        place, move = self.head((self.mix(features) + 4 * self.pen(pen)).relu()).split([grid, 2 * grid - 1], -1)
        logits: Tensor = place + move.gather(
            -1, torch.arange(grid - 1, 2 * grid - 1, device=pen.device) - previous[..., None]
        )
        return logits


class Doodler(nn.Module):
    """Points are rows of (x, y, pen). It carries its own recogniser, `picker`, to choose among what it draws."""

    def __init__(
        self, words: Sequence[str], width: int, layers: int, points: int, picker: dict[str, object], grid: int = 64
    ) -> None:
        super().__init__()
        self.words, self.points, self.grid = list(words), points, grid
        self.picker = Recogniser(words, **picker)  # type: ignore[arg-type]
        self.read = nn.Linear(6 * 2 * WAVES, width)
        self.pen, self.place = embedding(len(Pen), width), embedding(points + 1, width)
        self.blocks = nn.ModuleList(_Block(width, len(words)) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.head = nn.Linear(width, len(Pen))
        self.across, self.down = _Axis(width, grid), _Axis(width, grid)
        self.read_across = nn.Linear(2 * 2 * WAVES, width)

    def forward(self, rows: Tensor, words: Tensor, styles: Tensor | int = 0) -> Tensor:
        """The negative log-likelihood of each of (batch, length, 3) rows.

        A style is two numbers from 0 to 3, which say where the pen waits at first. `sample` draws in style (0, 0).
        """
        x, y, pen = rows.unbind(2)
        before = torch.cat([self._opening(len(rows), rows.device, styles), rows[:, :-1]], 1)
        places = torch.arange(rows.shape[1], device=rows.device)
        stroke_start = (places * (before[..., 2] != Pen.DOWN)).cummax(1).values
        origin = before[..., :2].gather(1, stroke_start[..., None].expand(-1, -1, 2))
        features = self._embed(before, before[:, (places - 1).clamp(0), :2], origin, places)
        for block in self.blocks:
            features = block(features, words)
        features = self.norm(features)

        def nll(logits: Tensor, chosen: Tensor) -> Tensor:
            return functional.cross_entropy(logits.flatten(0, 1), chosen.flatten(), reduction="none").view_as(chosen)

        moves = nll(self.across(features, pen, before[..., 0]), x) + nll(self._down(features, pen, x, before), y)
        return nll(self.head(features), pen) + moves * (pen != Pen.ENDED)

    @torch.inference_mode()
    def sample(self, words: Tensor, temperature: float, generator: torch.Generator) -> Tensor:
        """Rows for one drawing of each word. One that has not ended by the last row was cut short."""
        device = words.device

        def choose(logits: Tensor, heat: float) -> Tensor:
            shares = (logits.float() / heat).softmax(-1).cumsum(-1)
            return (shares[..., :-1] < torch.rand((len(shares), 1, 1), generator=generator, device=device)).sum(-1)

        last = self._opening(len(words), device)
        rows, live = last.repeat(1, self.points, 1), torch.arange(len(words), device=device)
        earlier = origin = last[..., :2]
        shape = len(self.blocks), 2, len(words), self.head.in_features // 32, self.points, 32
        precision = self.head(self.norm.weight).dtype  # that of autocast, if it is on
        memory = torch.empty(shape, dtype=precision, device=device)
        for place, places in enumerate(torch.arange(self.points, device=device)[:, None]):
            features = self._embed(last, earlier, origin, places)
            for block, own in zip(self.blocks, memory, strict=True):
                features = block(features, words[live], own[..., : place + 1, :])
            features = self.norm(features)
            pen = choose(self.head(features), temperature**0.3).masked_fill(
                (last[..., 2] == Pen.ENDED) & (place > 0), Pen.ENDED
            )
            x = choose(self.across(features, pen, last[..., 0]), temperature)
            y = choose(self._down(features, pen, x, last), temperature)
            earlier, last = last[..., :2], torch.stack([x, y, pen], -1)
            origin = torch.where(pen[..., None] == Pen.DOWN, origin, last[..., :2])
            rows[live, place] = last[:, 0]
            if place % 4:  # each look makes a GPU wait
                continue
            going = (pen[:, 0] != Pen.ENDED).nonzero()[:, 0]
            if not len(going):
                break
            if len(going) < 0.6 * len(live):  # copying the memory pays only once many have finished
                live, last, earlier, origin = (each[going] for each in (live, last, earlier, origin))
                memory = memory[:, :, going]
        return rows

    def _opening(self, count: int, device: torch.device, styles: Tensor | int = 0) -> Tensor:
        row = torch.full((count, 3), self.grid // 2, device=device)
        row[:, :2] += styles * (self.grid // 8)
        row[:, 2].fill_(Pen.ENDED)
        return row[:, None]

    def _waves(self, cells: Tensor) -> Tensor:
        return waves(cells, 1.5 / self.grid, 1.5)

    def _embed(self, last: Tensor, earlier: Tensor, origin: Tensor, places: Tensor) -> Tensor:
        """From a point, the move to it, and where its stroke began, which a closed shape must return to."""
        cells = torch.cat([last[..., :2], last[..., :2] - earlier, origin], -1)
        features: Tensor = self.read(self._waves(cells)) + self.pen(last[..., 2]) + self.place(places)
        return features

    def _down(self, features: Tensor, pen: Tensor, x: Tensor, before: Tensor) -> Tensor:
        knowing_x = features + 2 * self.read_across(self._waves(torch.stack([x, x - before[..., 0]], -1)))
        logits: Tensor = self.down(knowing_x, pen, before[..., 1])
        return logits
