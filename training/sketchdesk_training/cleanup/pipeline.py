"""From folders of drawings to a cleaning model: read, vectorise, roughen, learn textures, convert, train, evaluate."""

from dataclasses import replace
from pathlib import Path

from sketchdesk.errors import SketchDeskError
from sketchdesk.models.card import ModelCard, read_card
from sketchdesk.models.catalogue import Simplifier, load_simplifier
from sketchdesk.models.registry import find_model
from sketchdesk_training.cleanup.batches import Batches, Source, mixed, synthetic
from sketchdesk_training.cleanup.material import Folders, Material, gather, real_textures
from sketchdesk_training.cleanup.presets import PRESETS, Crops, Preset, Texture
from sketchdesk_training.cleanup.trainer import CleanupTrainer, untrained
from sketchdesk_training.loop.events import Notice
from sketchdesk_training.loop.job import Job
from sketchdesk_training.loop.run import run
from sketchdesk_training.munit.conversion import PAGES_PER_FILE, convert_pages
from sketchdesk_training.munit.trainer import MunitTrainer
from sketchdesk_training.synthesis.synthesiser import Synthesiser

PAIR_SHARE = 0.4  # of the pages; the rest keep the model good at other styles
MOST_CONVERTED = 20_000  # pages
FEWEST_TRUE = 0.2  # share of converted pages whose lines must stay put, for the textures to be used at all


def train_cleanup(lines: Path | None, roughs: Path | None, job: Job) -> Path:
    """Returns the model file."""
    job.check("cleanup")
    if job.parent and not job.resume:
        find_model(job.parent, "cleanup")
    if PRESETS[job.preset].texture and not roughs:
        raise SketchDeskError(
            f"the preset {job.preset} learns from real roughs, so it needs a folder of them (--roughs)"
        )
    folders = Folders.read(lines, roughs, job.watcher)
    job = job.opened("cleanup", PRESETS[job.preset].budget)
    preset = PRESETS[job.preset]
    material = gather(folders, job.cache, job.watcher)
    given = [word for pair in (("--lines", lines), ("--roughs", roughs)) if pair[1] for word in pair if word]
    card = ModelCard("cleanup", preset.network, material.description, job.credits, job.command("cleanup", *given))
    network, card = _start(preset, card, job)

    source = held_out = synthetic(
        Synthesiser(material.library, papers=material.papers, as_published=preset.as_published)
    )
    if preset.texture:
        texturing, job = job.stages("munit", preset.texture.budget_share, "Learning textures")
        source, card = _textured(source, material, preset.texture, card, texturing, job)
        held_out = source
    if material.pairs:
        source = mixed(source, material.pairs, PAIR_SHARE)
        held_out = mixed(held_out, material.held_out_pairs or material.pairs, 0.5)
    trainer = CleanupTrainer(network, _batches(source, preset.crops, job, held_out), preset, job.seed, job.processor)
    return run(trainer, card, job, steady=preset.pace is None)


def _start(preset: Preset, card: ModelCard, job: Job) -> tuple[Simplifier, ModelCard]:
    """A model that goes on from another keeps its credits, and lists the runs that made it."""
    if not (start := job.parent or preset.starts_from):
        return untrained(preset.network, job.seed), card
    parent = find_model(start, "cleanup")
    before = read_card(parent)
    credits = card.credits if before.credits in card.credits else f"{card.credits} {before.credits}".strip()
    earlier = [*before.training.get("earlier", []), f"{before.command} ({before.training.get('steps')} steps)"]
    card = replace(card, architecture=before.architecture, credits=credits, training={"earlier": earlier})
    return load_simplifier(parent).train(), card


def _textured(
    rules: Source, material: Material, recipe: Texture, card: ModelCard, texturing: Job, job: Job
) -> tuple[Source, ModelCard]:
    real = real_textures(material.roughs, job.cache, job.watcher)
    streams = [_batches(source, recipe.crops, job).roughs for source in (rules, real)]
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
    return mixed(rules, pages, recipe.page_share), replace(card, data=data)


def _batches(source: Source, crops: Crops, job: Job, held_out: Source | None = None) -> Batches:
    size = job.batch or (crops.on_cpu if job.processor.type == "cpu" else crops.on_gpu)
    return Batches(source, size, crops.side, job.seed, held_out)
