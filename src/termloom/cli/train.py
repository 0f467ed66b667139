"""`termloom train-tagger`."""

from io import BytesIO
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from termloom.cli.overwriting import check_output
from termloom.cli.running import say
from termloom.cli.writing import writing


def train_tagger(
    sources: Annotated[
        list[str],
        Argument(metavar="PATH", help="CoNLL-U files; with --teacher, any documents."),
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="Where to write the model.")
    ],
    language: Annotated[str, Option(metavar="CODE", help="The documents' language.")] = "en",
    teacher: Annotated[
        str | None, Option(metavar="MODEL", help="A spaCy model to tag untagged text with.")
    ] = None,
    test: Annotated[
        list[str] | None,
        Option(metavar="PATH", help="Held-out CoNLL-U to score on. May be repeated."),
    ] = None,
    text_column: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A table's column of text. May be repeated."),
    ] = None,
    iterations: Annotated[int, Option(min=1, metavar="N", help="Passes over the text.")] = 5,
) -> None:
    """Train a part-of-speech tagger for use with --tagger."""
    from termloom.config.options import Options
    from termloom.pipeline.training_data import tagged_passages
    from termloom.text.languages import find_language
    from termloom.text.training import accuracy, tagged_sentences, train

    check_output(output, [*sources, *(test or []), teacher])
    options = Options.parse({"language": language, "text_column": text_column or ()})
    rules = find_language(options.language_code)
    held_out = tagged_passages(test, options, None, say) if test else None
    sentences = tagged_sentences(tagged_passages(sources, options, teacher, say), rules)
    say(f"Training on {sum(map(len, sentences)):,} tokens")
    model = train(sentences, iterations)
    saved = BytesIO()  # Polars would turn a full disk into an error of its own
    model.save(saved)
    with writing(output) as file:
        file.write(saved.getbuffer())
    say(f"Wrote {output}; use it with --tagger {output}")
    if held_out is not None:
        share, tokens = accuracy(model, held_out, rules)
        print(f"accuracy {share:.2%} on {tokens:,} held-out tokens")
