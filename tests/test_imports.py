"""No two files of the package import each other, however late or indirect the import."""

import ast
import graphlib
from pathlib import Path

import pytest

import noughts

LOOK_UPS = ("import_module", "__import__", "find_spec", "resolve_name", "sys.modules")


def absolute(name, level, package):
    base = package.rsplit(".", level - 1)[0] if level else None
    return ".".join(filter(None, [base, name]))


def wanted(node, package):
    """Yield the dotted names that a statement imports, or that a call or subscript looks up."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        source = absolute(node.module, node.level, package)
        yield from (f"{source}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.Call | ast.Subscript):
        target = ast.unparse(node.func if isinstance(node, ast.Call) else node.value)
        if target.removesuffix(".get").endswith(LOOK_UPS):
            for part in ast.walk(node):
                if isinstance(part, ast.Constant) and isinstance(part.value, str):
                    name = part.value.lstrip(".")
                    yield absolute(name, len(part.value) - len(name), package)


def imports_in(root):
    """Map each module to the package's modules that it imports."""
    files = {}
    for file in root.rglob("*.py"):
        parts = file.relative_to(root.parent).with_suffix("").parts
        if "bundled" not in parts:
            files[".".join(parts).removesuffix(".__init__")] = file

    def module_of(name):
        return name if name in files or not name else module_of(name.rpartition(".")[0])

    graph = {}
    for module, file in files.items():
        package = module if file.stem == "__init__" else module.rpartition(".")[0]
        nodes = ast.walk(ast.parse(file.read_bytes()))
        found = {module_of(name) for node in nodes for name in wanted(node, package)}
        graph[module] = found - {"", module}
    return graph


def cycle_in(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return []


def test_no_two_files_import_each_other():
    graph = imports_in(Path(noughts.__file__).parent)

    assert "noughts.game.rules" in graph["noughts"]
    assert cycle_in(graph) == []


@pytest.mark.parametrize(
    "line",
    [
        "import toy.first",
        "import toy",
        "from toy import first",
        "from toy.first import name",
        "from . import first",
        "importlib.import_module('toy.first')",
        "import_module('.first', __package__)",
        "importlib.import_module(f'toy.{name}')",
        "sys.modules['toy.first']",
        "sys.modules.get('toy')",
    ],
)
def test_a_late_import_that_closes_a_cycle_is_found(tmp_path, line):
    root = tmp_path / "toy"
    root.mkdir()
    (root / "__init__.py").write_text("from toy import first")
    (root / "first.py").write_text("from toy import second")
    (root / "second.py").write_text(f"def late():\n    {line}")

    assert {"toy.first", "toy.second"} <= set(cycle_in(imports_in(root)))
