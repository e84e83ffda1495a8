"""Cycle Sketch GAN's equations, against torch's own implementations."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch import distributions, nn

from sketchdesk.drawing.polylines import Polylines
from sketchdesk.drawing.stroke5 import Pen
from sketchdesk.models.cycle_gan import CycleSketchGan, Generator, Moves, position_code
from sketchdesk.models.doodler import Doodler
from sketchdesk.translation.normal import normalised, share_kept, within_points
from sketchdesk_training.cycle_gan.critic import Critic, critic_loss, noised
from sketchdesk_training.cycle_gan.domain import augmented
from sketchdesk_training.cycle_gan.presets import PRESETS


def torch_rng():
    return torch.Generator().manual_seed(0)


def covariance(moves):
    x, y = moves.deviation.unbind(-1)
    return torch.stack([x * x, x * y * moves.correlation, x * y * moves.correlation, y * y], -1).unflatten(-1, (2, 2))


def test_cycle_loss_is_the_likelihood_up_to_the_end_plus_the_pens_everywhere():
    moves = Moves.of(0.5 * torch.randn(3, 50, 8, generator=torch_rng()))
    states = torch.tensor([Pen.UP] + [Pen.DOWN] * 29 + [Pen.ENDED] * 20).expand(3, -1)
    drawings = torch.cat([torch.randn(3, 50, 2), nn.functional.one_hot(states)], -1)
    offsets = distributions.MultivariateNormal(moves.mean, covariance(moves)).log_prob(drawings[..., :2])[:, :30]
    pens = distributions.Categorical(logits=moves.pen_logits).log_prob(states)
    assert moves.nll(drawings).item() == pytest.approx(-(offsets.sum() + pens.sum()).item() / 150, rel=1e-4)


def test_samples_follow_the_normal_and_the_gumbel_softmax():
    moves = Moves.of(torch.tensor([1, -2, 0.3, -0.4, 0.7, 0.5, -0.5, -30]).expand(1, 40_000, 8))
    samples = moves.sample(torch_rng())[0]
    assert torch.allclose(samples[:, :2].mean(0), moves.mean[0, 0], atol=0.03)
    assert torch.allclose(samples[:, :2].T.cov(), covariance(moves)[0, 0], atol=0.05)
    reference = distributions.RelaxedOneHotCategorical(torch.tensor(1.0), logits=moves.pen_logits[0]).sample()
    levels = torch.tensor([0.1, 0.5, 0.9])
    assert torch.allclose(samples[:, 2].quantile(levels), reference[:, 0].quantile(levels), atol=0.02)


def test_ended_moves_are_masked_and_inference_has_no_noise():
    moves = Moves.of(torch.tensor([[[1.0, 2, 0, 0, 0, 3, 0, 0], [1, 2, 0, 0, 0, 0, 0, 3]]]))
    assert moves.sample(None)[0, :, :2].tolist() == [[1, 2], [0, 0]]


def test_a_generator_layer_is_torchs_transformer_layer():
    ours = Generator(32, 1).layers[0]
    theirs = nn.TransformerEncoderLayer(32, 4, 128, 0, nn.LeakyReLU(0.2), batch_first=True)
    theirs.self_attn.in_proj_weight, theirs.self_attn.in_proj_bias = ours.attend.weight, ours.attend.bias
    theirs.self_attn.out_proj, theirs.linear1, theirs.linear2 = ours.merge, ours.mlp[0], ours.mlp[2]
    features = torch.randn(2, 50, 32)
    assert torch.allclose(ours(features, None), theirs(features), atol=1e-5)
    assert not torch.allclose(ours(features, torch_rng()), ours(features, None), atol=1e-2)


def test_the_paper_preset_has_the_published_sizes():
    paper = PRESETS["paper"]
    assert (paper.budget.steps, paper.batch, paper.learning_rate, paper.critic_steps, paper.cycle_weight) == (
        30_000,
        128,
        5e-5,
        5,
        1,
    )
    generator = CycleSketchGan(["a", "b"], paper.width, paper.layers, paper.points, [1, 1]).into[0]
    assert (len(generator.layers), generator.layers[0].mlp[0].out_features) == (12, 1024)
    assert position_code(50, 251)[7, 10:12].tolist() == pytest.approx(
        [np.sin(7 / 1e4 ** (10 / 251)), np.cos(7 / 1e4 ** (10 / 251))], abs=1e-5
    )
    features, shapes = torch.zeros(1, 1, 50, 5), []
    for layer in Critic(paper.critic_channels, 50).layers:
        features = layer(features)
        shapes += [tuple(features.shape[1:3])] * isinstance(layer, nn.Conv2d)
    assert shapes == [(128, 46), (256, 19), (512, 5), (1, 1)]


def test_gradient_penalty_of_a_linear_critic():
    linear = nn.Linear(250, 1, bias=False)
    nn.init.constant_(linear.weight, 3 / 250**0.5)  # a slope of 3 everywhere
    critic, real, fake = nn.Sequential(nn.Flatten(), linear), torch.randn(4, 50, 5), torch.randn(4, 50, 5)
    assert critic_loss(critic, real, fake, torch_rng()).item() == pytest.approx(
        (critic(fake) - critic(real)).mean().item() + 10 * 2**2, rel=1e-4
    )


def test_noise_touches_only_what_is_exact():
    real = torch.tensor([[[1.0, 2, 1, 0, 0], [0, 0, 0, 0, 1]]])
    change = (noised(real, torch_rng()) - real)[0].abs()
    assert change.max() <= 0.01 and (change[0, :2] == 0).all() and (change[0, 2:] > 0).all() and (change[1] > 0).all()


def test_augmentation_stretches_and_drops_inner_points():
    line = torch.tensor(np.linspace([0, 0, Pen.DOWN], [1, 1, Pen.DOWN], 2002)[None]).float()
    line[0, 0, 2] = Pen.UP
    (changed,) = augmented(line, torch_rng())
    assert (changed[:, 2] != Pen.ENDED).sum() == pytest.approx(1802, abs=50)
    assert ((changed[-1, :2] - 1).abs() <= 0.15).all() and changed[-1, 0] != changed[-1, 1]


def test_dropout_and_noise_are_drawn_on_the_generator_s_device(monkeypatch):
    devices, rng = [], SimpleNamespace(device=torch.device("meta"))
    for name in ("rand", "randn"):
        monkeypatch.setattr(
            torch, name, lambda shape, generator, device: devices.append(device) or torch.empty(shape, device=device)
        )
    result = Generator(8, 1).to("meta")(torch.empty(2, 50, 5, device="meta"), rng).sample(rng)
    assert result.is_meta and devices == [rng.device] * 4


def test_long_drawings_are_simplified_and_never_cut_short():
    turns = np.linspace(0, 25, 3000)
    spiral = normalised(Polylines.of([turns[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])]))
    short = within_points(spiral, 50)
    assert len(short.points) <= 50 and share_kept(spiral, short) > 0.95


def test_the_doodler_samples_what_its_training_pass_finds_likeliest():
    torch.manual_seed(0)
    network = Doodler(["a", "b"], 32, 2, 12, {"side": 16, "channels": [2] * 4}).eval()
    network.head.bias.data = torch.tensor([30.0, 0, -30])
    words = torch.tensor([0, 1])
    rows = network.sample(words, 1e-5, torch_rng()).clone()
    for place in (0, 5, 11):
        others = rows[:1].repeat(64, 1, 1)
        others[:, place, 1] = torch.arange(64)
        assert network(others, words[:1].expand(64))[:, place].argmin() == rows[0, place, 1]
