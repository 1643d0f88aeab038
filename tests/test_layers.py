import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = [["app"], ["endpoint", "training"], ["kg"], ["extractors", "summarizers"], ["ontology"], ["documents"]]
DEPTH = {folder: depth for depth, folders in enumerate(LAYERS) for folder in folders}


def imported_folders(path):
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            target = [*package[: len(package) - node.level + 1], *(node.module or node.names[0].name).split(".")]
            yield target[0]
        elif isinstance(node, ast.Import | ast.ImportFrom):
            name = node.module if isinstance(node, ast.ImportFrom) else node.names[0].name
            assert name.split(".")[0] != "dealgraph", f"{path} must import its own package relatively"


@pytest.mark.parametrize("folder", DEPTH)
def test_imports_point_down(folder):
    files = list((ROOT / folder).rglob("*.py"))
    assert files
    upward = {
        f"{path.relative_to(ROOT)} imports {other}"
        for path in files
        for other in imported_folders(path)
        if other != folder and DEPTH[other] <= DEPTH[folder]
    }
    assert not upward


def test_help_loads_no_heavy_library():
    script = "import sys, dealgraph.app.cli; print(*sys.modules)"
    loaded = set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    )
    assert "click" in loaded
    assert not loaded & {"numpy", "onnxruntime", "pyoxigraph", "flask", "rich", "torch", "tokenizers", "sklearn"}


def test_a_query_loads_no_extractor():
    script = "import sys, dealgraph.app.cli, dealgraph.app.results, dealgraph.kg.sparql; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "dealgraph.kg.store" in loaded
    assert not [name for name in loaded if name.startswith(("dealgraph.extractors", "msgspec", "numpy", "pycld2"))]
