"""`lfnets train`, which the `train_*.py` scripts also run."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lfnets.cli.arguments import AddParser, add_list, count, positive, positive_count
from lfnets.cli.native import keep_freed_memory

_TASKS = {
    "spatial": "train a network that enlarges views",
    "angular": "train a network that makes new views",
    "joint": "fine-tune a spatial and an angular network end to end",
}
_RENDERED_WITHOUT_DATA = 64


def register(add_parser: AddParser) -> None:
    parser = add_parser("train", help="train a model, or resume a run")
    tasks = parser.add_subparsers(dest="task", required=True)
    for task, summary in _TASKS.items():
        _add_options(tasks.add_parser(task, help=summary, description=summary))
    parser.set_defaults(run=run)


def _add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", default="lfcnn", help="lfcnn (the default), fusion (spatial) or sweep (angular)")
    add("--scale", type=int, choices=(2, 4), default=2, help="default: 2; angular ignores it")
    add_list(parser, "--data", "DIR", "scenes, or folders of scenes (default: rendered scenes)")
    add_list(parser, "--validate", "DIR", "held-out scenes (default: rendered scenes)")
    add_list(parser, "--init", "NAME|PATH", "start from these weights (joint: by default, lfcnn)")
    add(
        "--rendered",
        type=count,
        metavar="N",
        help="rendered scenes, which give half the patches when there is --data too "
        f"(default: 0 with --data, else {_RENDERED_WITHOUT_DATA})",
    )
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--steps", type=positive_count, metavar="N", help="in total")
    length.add_argument("--minutes", type=positive, metavar="M", help="of training, in total")
    add("--optimizer", choices=("adam", "soap"), help="default: the recipe's")
    add("--learning-rate", type=positive, metavar="RATE", help="default: the recipe's")
    add("--anneal", action="store_true", help="lower the rate to zero along a cosine")
    add("--out", type=Path, help="the run's folder; resumes if it exists (default: runs/TASK)")
    add("--seed", type=count, default=0, metavar="N")


def run(options: Namespace) -> None:
    from data_pipeline.formats import find_scenes

    find_scenes(options.data + options.validate, "training")  # before TensorFlow's slow import
    keep_freed_memory()

    from lfnets.training.loop import Trainer
    from lfnets.training.recipes import find_recipe
    from lfnets.training.settings import Budget, Settings

    recipe = find_recipe(options.model, options.task, options.scale)
    rendered = 0 if options.data else _RENDERED_WITHOUT_DATA
    settings = Settings(
        task=options.task,
        model=options.model,
        scale=recipe.scale,
        data=tuple(str(Path(path).resolve()) for path in options.data),
        validate=tuple(str(Path(path).resolve()) for path in options.validate),
        rendered=rendered if options.rendered is None else options.rendered,
        init=tuple(str(Path(source)) for source in options.init) or recipe.init,
        optimizer=options.optimizer or recipe.optimizer,
        learning_rate=options.learning_rate or recipe.learning_rate,
        anneal=options.anneal or recipe.anneal,
        seed=options.seed,
    )
    budget = Budget(None if options.minutes else options.steps or recipe.steps, options.minutes)
    trainer = Trainer(recipe, settings, options.out or Path("runs", options.task))
    progress, folder = trainer.progress, trainer.folder

    if budget.used(progress.step, progress.seconds) >= 1:
        print(f"{folder.path} is at step {progress.step}; raise --steps or --minutes to go on.")
        return
    if folder.resumes:
        print(f"Resuming {folder.path} from step {progress.step}.")
    else:
        print(f"Starting {folder.path} from {' and '.join(settings.init) or 'random weights'}.")
    if not settings.data:
        print(f"No --data: training on {settings.rendered} rendered scenes.")
    print(f"Watch with: tensorboard --logdir {folder.logs}", flush=True)
    trainer.run(budget)
    print(f"Best: {progress.best_psnr:.2f} dB at step {progress.best_step}, in {folder.best}")
