"""From folders of drawings to a cleaning model: read, vectorise, roughen, learn textures, convert, train, evaluate."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from sketchdesk.errors import SketchDeskError
from sketchdesk.models.card import ModelCard, read_card
from sketchdesk.models.catalogue import Simplifier, load_simplifier
from sketchdesk.models.registry import find_model
from sketchdesk_training.cleanup.batches import Batches, Mixed, Source, Synthetic
from sketchdesk_training.cleanup.hands import combined
from sketchdesk_training.cleanup.material import Folders, Material, gather, real_pages
from sketchdesk_training.cleanup.pages import SIDE
from sketchdesk_training.cleanup.presets import PRESETS, Batch, Crops, Preset, Texture, as_in_version_1
from sketchdesk_training.cleanup.trainer import CleanupTrainer, untrained
from sketchdesk_training.loop.events import Notice
from sketchdesk_training.loop.job import Job
from sketchdesk_training.loop.run import run
from sketchdesk_training.munit.conversion import PAGES_PER_FILE, convert_pages
from sketchdesk_training.munit.trainer import MunitTrainer
from sketchdesk_training.synthesis.synthesiser import Synthesiser

LEEWAY = 32  # pixels by which a page is larger than a crop, so that each crop of it meets the stride differently
MOST_CONVERTED = 20_000  # pages
FEWEST_TRUE = 0.2  # share of converted pages whose lines must stay put, for the textures to be used at all


def train_cleanup(
    lines: Sequence[Path], roughs: Sequence[Path], papers: Sequence[Path], job: Job, with_hand: bool = True
) -> Path:
    """The first three are lists of folders. Returns the model file."""
    job.check("cleanup")
    if job.parent and not job.resume:
        find_model(job.parent, "cleanup")
    folders = Folders.read(lines, roughs, papers, job.watcher)
    if (PRESETS[job.preset].texture or PRESETS[job.preset].steadiness) and not folders.roughs:
        raise SketchDeskError("this recipe learns from real roughs, so it needs a folder of them")
    job = job.opened("cleanup", PRESETS[job.preset].budget)
    preset = PRESETS[job.preset] if job.version > 1 else as_in_version_1(PRESETS[job.preset])
    material = gather(folders, job, with_hand)
    options = {"--lines": lines, "--roughs": roughs, "--papers": papers}
    given = [word for option, paths in options.items() for path in paths for word in (option, path)]
    command = job.command("cleanup", *given, *["--no-hand"] * (not with_hand))
    card = ModelCard("cleanup", preset.network, material.description, job.credits, command, hand=material.hand)
    network, card = _start(preset, card, job)

    side = SIDE if preset.texture else max(SIDE, _crops(preset.batch, job).side + LEEWAY)
    source: Source
    held_out: Source
    source, held_out = (
        Synthetic(Synthesiser(art, side, material.papers, preset.as_published))
        for art in (material.library, material.held_out)
    )
    if preset.texture:
        texturing, job = job.stages("munit", preset.texture.budget_share, "Learning textures")
        source, card = _textured(source, material, preset.texture, card, texturing, job)
        held_out = source
    if material.pairs:
        source = Mixed(source, material.pairs, preset.pair_share)
    if preset.adapts:
        pages = "your held-out drawings" if material.held_out is not material.library else "your drawings"
        judged_on = "your held-out pairs" if material.held_out_pairs else f"practice roughs of {pages}"
        card = replace(card, training=card.training | {"judged_on": judged_on})
        held_out = material.held_out_pairs.in_turn if material.held_out_pairs else held_out
    real = None
    if preset.steadiness:
        crops = _crops(preset.batch, job)
        crops = replace(crops, count=max(crops.count // 4, 1), per_page=16)
        real = Batches(real_pages(material.roughs, job), crops, job.seed + 1, job.processor)
    with closing(Batches(source, _crops(preset.batch, job), job.seed, job.processor, job.workers, held_out)) as batches:
        trainer = CleanupTrainer(network, batches, real, preset, job)
        return run(trainer, card, job, steady=preset.pace is None, is_trained="earlier" in card.training)


def _start(preset: Preset, card: ModelCard, job: Job) -> tuple[Simplifier, ModelCard]:
    """A model that goes on from another keeps its hand."""
    if job.resume and job.model.exists():  # its parent may have changed since, or be gone
        own = read_card(job.model)
        training = {name: own.training[name] for name in ("earlier",) if name in own.training}
        card = replace(card, architecture=own.architecture, credits=own.credits, training=training, hand=own.hand)
        return load_simplifier(job.model).train(), card
    start = job.parent or preset.starts_from
    if not start or (job.version == 1 and start == "ink"):
        return untrained(preset.network, job.seed), card
    parent = find_model(start, "cleanup")
    before = read_card(parent)
    hand = combined([before.hand, card.hand]) if before.hand and card.hand else card.hand or before.hand
    return load_simplifier(parent).train(), replace(card.after(before), hand=hand)


def _textured(
    rules: Source, material: Material, recipe: Texture, card: ModelCard, texturing: Job, job: Job
) -> tuple[Source, ModelCard]:
    real = real_pages(material.roughs, job)
    streams = [Batches(source, _crops(recipe.batch, job), job.seed, job.processor).roughs for source in (rules, real)]
    sizes = {"name": "munit", "width": recipe.width, "layers": recipe.layers}
    trainer = MunitTrainer(streams, recipe, job.seed, job.processor)
    model = run(trainer, replace(card, task="texture", architecture=sizes), texturing, steady=True)
    del trainer, streams

    wanted = min(recipe.pages_per_drawing * len(material.library), MOST_CONVERTED, job.budget.steps or MOST_CONVERTED)
    wanted += -wanted % PAGES_PER_FILE
    pages = convert_pages(model, rules, wanted, job)
    training = card.training | {"munit_steps": read_card(model).training["steps"]}
    card = replace(card, training=training | {"textured_pages": f"{len(pages)} of {wanted} kept their lines"})
    if len(pages) < FEWEST_TRUE * wanted:
        job.watcher.report(Notice("The learnt textures move lines off their targets, so they are left out."))
        return rules, card
    data = f"{card.data}; textures from {len(material.roughs)} roughs"
    return Mixed(rules, pages, recipe.page_share), replace(card, data=data)


def _crops(batch: Batch, job: Job) -> Crops:
    crops = batch.on_cpu if job.processor.type == "cpu" else batch.on_gpu
    return replace(crops, count=job.batch or crops.count)
