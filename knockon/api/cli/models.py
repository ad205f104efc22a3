"""Commands that train and run models, with no graph."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from knockon.api.cli.options import Json, app
from knockon.api.cli.output import progress_bar, show, show_json
from knockon.ontology.errors import KnockonError, UsageError
from knockon.ontology.plural import counted


@app.command()
def classify(
    file: Annotated[Path, Argument(help="JSON Lines with text, e1 and e2, or sentences with <e1> and <e2> tags.")],
    model: Annotated[
        str | None, Option(metavar="FOLDER", help="An extractor or a Causal-BERT model from `knockon train`.")
    ] = None,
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
    architecture: Annotated[
        str | None, Option(metavar="NAME", help="Train Causal-BERT instead: c-bert, event-aware or masked-event.")
    ] = None,
    device: Annotated[
        str | None, Option(metavar="NAME", help="For Causal-BERT: cpu, cuda or mps. Default: cuda if there is one.")
    ] = None,
) -> None:
    """Fine-tune the extractor on labelled sentences, or train a new one, or a Causal-BERT model."""
    if text if architecture else device:
        raise UsageError("--text is for the extractor alone, and --device for --architecture alone.")
    try:
        from knockon.extraction.training import causal_bert
        from knockon.extraction.training.pipeline import train
        from knockon.extraction.training.rows import sample_sentences
    except ModuleNotFoundError as error:
        raise KnockonError(
            f'Training needs {error.name}; in knockon\'s checkout, run `pip install ".[train]"`.'
        ) from error
    with progress_bar() as progress:
        if architecture:
            base = Path(model) if model else None
            sentences = causal_bert.train(files, output, architecture, base, encoder, epochs, rate, device, progress)
        else:
            sentences = train(files, output, model, encoder, epochs, rate, sample_sentences(text or []), progress)
    command = "classify" if architecture else "build"
    show(f"Trained on {counted(sentences, 'sentence')}. Use it with `knockon {command} --model {output}`.")
