"""Writing a report: its source, its study and the rendered document."""

from collections.abc import Callable, Mapping
from pathlib import Path

from noughts.analysis.study import Study
from noughts.base.checks import one_of
from noughts.base.errors import Note, NoughtsError, warn
from noughts.base.paths import PathLike, atomic, existing_file, writable_file
from noughts.base.seeds import resolve_seed
from noughts.files.saving import load, save
from noughts.reporting import quarto, sources
from noughts.reporting.notebook import executed


def write_document(
    out: PathLike,
    find_study: Callable[[], Study],
    title: str | None,
    template: PathLike | None,
    language: str | None,
    environment: Mapping[str, str] | None,
) -> Path:
    """Write a report or its source. The study is found last, once nothing else can be refused."""
    file = quarto.document_file(out, or_source=True)
    home = None if template is None else existing_file(template).parent
    source = _source(template, language, title)
    is_source = file.suffix.lower() == ".qmd"
    ours = template is None and sources.language_of(source) == "python"
    if not is_source and not ours:
        quarto.check_engine(source)
    found = find_study()
    if is_source:
        return _write_source(source, found, file)
    with quarto.workshop() as folder:
        save(found, folder / "study.noughts")
        source = sources.with_parameter(source, "study_file", str(folder / "study.noughts"))
        if not ours:
            return quarto.render_source(source, file, home, environment)
        for_print = quarto.FORMATS[file.suffix.lower()] != "html"
        return quarto.render_notebook(executed(source, for_print=for_print), file)


def workflow_report(out: PathLike, seed: int, environment: dict[str, str]) -> Path:
    """Render the walk through the original workflow, which runs in R."""
    file = quarto.document_file(out)
    source = sources.standalone(sources.FOLDER / "workflow.qmd")
    source = source.replace("\nseed <- 1\n", f"\nseed <- {resolve_seed(seed)}\n")
    return quarto.render_source(source, file, None, environment)


def _source(template: PathLike | None, language: str | None, title: str | None) -> str:
    name = one_of("python" if language is None else language, "language", sources.WIN_RATES)
    if template is None:
        source = sources.standalone(sources.FOLDER / sources.WIN_RATES[name])
    else:
        source = _text_of(existing_file(template))
        sources.with_parameter(source, "study_file", "")  # refuses one without it, before the work
        if language is not None and sources.language_of(source) not in (name, None):
            raise NoughtsError(f"The template is not written in {name}. Leave out language.")
    return source if title is None else sources.with_title(source, str(title))


def _text_of(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise NoughtsError(f"{file.name} is not UTF-8 text, as a Quarto source must be.") from None


def _write_source(source: str, found: Study, file: Path) -> Path:
    saved = writable_file(file.with_suffix(".noughts"))
    if saved.exists() and not isinstance(load(saved), Study):
        raise NoughtsError(f"{saved} is not a study, and would be replaced. Choose another name.")
    source = sources.with_parameter(source, "study_file", saved.name)
    edited = file.exists() and (old := _text_of(file)) != source and not sources.is_unedited(old)
    save(found, saved)
    if edited:
        note = f"{file.name} has been edited, so it was kept. Its study, {saved.name}, is new."
        warn(note, Note)
        return file
    with atomic(file) as scratch:
        scratch.write_text(source, encoding="utf-8")
    return file
