"""Filling in a Quarto template, with every value kept as text.

The figures and numbers are computed in the calling process, where the user's agents live, so
Quarto runs no code and needs no Jupyter.
"""

import html
import re
import warnings
from functools import partial
from pathlib import Path

import jinja2
import numpy as np
import pandas as pd

from noughts.reporting.look import percent
from noughts.reporting.quarto import SOURCES, TITLE, render, workshop
from noughts.reporting.spec import Figure, to_plotnine


class Markup(str):
    """Text that a template takes as it is."""


def escaped(value: object) -> str:
    """Write a value so that neither Markdown, HTML nor a Quarto shortcode can act on it."""
    if isinstance(value, Markup):
        return value
    # Character references are plain text in all three. Quarto also looks for shortcodes in the
    # parsed text, so a word joiner, which is invisible, goes between a pair of braces.
    text = " ".join(str(value).split()).replace("{{", "{\u2060{").replace("{%", "{\u2060%")
    return re.sub(r"[!-$&-+/:-@\[-`{-~]|-(?=-)|\.(?=\.)", lambda mark: f"&#{ord(mark[0])};", text)


def raw_html(content: str) -> Markup:
    """Pass a block of HTML through Quarto."""
    return Markup(f"\n```{{=html}}\n{content}\n```\n")


def html_table(table: pd.DataFrame, *, text_columns: int = 1) -> Markup:
    """Lay out a table of finished cells; the columns after the first few are right-aligned."""

    def row(tag: str, cells: list[object]) -> str:
        styles = np.where(np.arange(len(cells)) < text_columns, "", ' class="number"')
        pairs = zip(styles, cells, strict=True)
        return f"<tr>{''.join(f'<{tag}{s}>{escaped(cell)}</{tag}>' for s, cell in pairs)}</tr>"

    body = "\n".join(row("td", list(cells)) for cells in table.itertuples(index=False))
    return raw_html(
        '<div class="wide"><table class="table table-sm" data-quarto-disable-processing="true">'
        f"<thead>{row('th', list(table.columns))}</thead><tbody>\n{body}</tbody></table></div>"
    )


def render_template(name: str, values: dict[str, object], out: Path, title: str = "") -> Path:
    """Fill in `reports/<name>` with Jinja, and render it to `out`.

    The template gets the filters `markup`, `percent`, `count`, `table` and `figure(description)`.
    """
    with workshop() as folder:
        templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(SOURCES),
            undefined=jinja2.StrictUndefined,
            finalize=escaped,
            trim_blocks=True,
            lstrip_blocks=True,
            comment_start_string="<#",
            comment_end_string="#>",
        )
        templates.filters |= {
            "markup": Markup,
            "percent": percent,
            "count": "{:,.0f}".format,
            "table": html_table,
            "figure": partial(_drawn, folder),
        }
        source = folder / "page.qmd"
        text = templates.get_template(name).render(values, title=TITLE)
        source.write_text(text, encoding="utf-8")
        return render(source, out, title=title)


def _drawn(folder: Path, figure: Figure, description: str) -> Markup:
    file = folder / f"figure-{len(list(folder.glob('figure-*')))}.png"
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in a script with no font
        to_plotnine(figure).save(file, dpi=160, verbose=False, limitsize=False)
    return raw_html(
        f'<img class="img-fluid plot" src="{file.name}" alt="{html.escape(description)}" '
        f'width="{round(96 * figure.size[0])}">'
    )
