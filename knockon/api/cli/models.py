"""Commands that train and run models, with no graph."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from knockon.api.cli.options import Json, Model, app
from knockon.api.cli.output import counted, progress_bar, show, show_json
from knockon.ontology.errors import KnockonError


@app.command()
def classify(
    file: Annotated[Path, Argument(help="JSON Lines with text, e1 and e2, or sentences with <e1> and <e2> tags.")],
    model: Model = None,
    json: Json = False,
) -> None:
    """Say whether one of two marked events causes the other, and which."""
    from knockon.api.graph import CausalGraph

    for pair in CausalGraph.classify(file, model=model):
        if json:
            show_json(pair)
        else:
            show(f"{pair.id}  ", (f"{pair.label:7}", "bold"), f"{pair.probability:.2f}  e1: {pair.e1}; e2: {pair.e2}")


@app.command()
def train(
    files: Annotated[list[Path], Argument(help="JSON Lines of labelled sentences.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="Where the model goes.")],
    model: Annotated[
        str | None, Option(metavar="FOLDER", help="The extractor to go on from. Default: knockon's own.")
    ] = None,
    encoder: Annotated[
        str | None, Option(metavar="NAME", help="Start afresh from this Hugging Face BERT model.")
    ] = None,
    epochs: Annotated[int, Option(min=1)] = 4,
    rate: Annotated[float | None, Option(min=1e-7, help="The encoder's peak learning rate.")] = None,
    text: Annotated[
        list[str] | None, Option(metavar="PATH", help="Unlabelled documents for the gate to learn from.")
    ] = None,
) -> None:
    """Fine-tune the extractor on labelled sentences, or train a new one."""
    try:
        from knockon.extraction.training.pipeline import train
        from knockon.extraction.training.rows import sample_sentences
    except ModuleNotFoundError as error:
        raise KnockonError(
            f'Training needs {error.name}; in knockon\'s checkout, run `pip install ".[train]"`.'
        ) from error
    with progress_bar() as progress:
        sentences = train(files, output, model, encoder, epochs, rate, sample_sentences(text or []), progress)
    show(f"Trained on {counted(sentences, 'sentence')}. Use it with `knockon build --model {output}`.")
