import ast
import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def normal(requirement):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("folders", "extras"),
    [("narrator prompts rules examples", []), ("tests benchmarks docs", ["test", "dev"])],
)
def test_every_imported_package_is_declared(folders, extras):
    optional = [line for extra in extras for line in PROJECT["optional-dependencies"][extra]]
    declared = set(map(normal, PROJECT["dependencies"] + optional))
    paths = [path for folder in folders.split() for path in (ROOT / folder).rglob("*.py")]
    own = {path.name for path in ROOT.iterdir()} | {path.stem for path in paths if extras}
    providers = packages_distributions() | {"sklearn": ["scikit-learn"]}  # an extra may not be installed
    undeclared = {
        name: path.name
        for path in paths
        for name in set(imports(path)) - own - sys.stdlib_module_names
        if not declared & set(map(normal, providers.get(name, [name])))
    }
    assert undeclared == {}


@pytest.mark.parametrize(
    ("code", "fails"), [("import fcntl", True), ("import os; os.sysconf", True), ("import os; os.sep", False)]
)
def test_what_windows_lacks_can_be_hidden_from_the_project(code, fails):
    run = subprocess.run(
        [sys.executable, "-c", f"__file__ = {str(ROOT.resolve() / 'made_up.py')!r}; {code}"],
        env=os.environ | {"PYTHONPATH": str(ROOT / "tests" / "without_posix")},
        capture_output=True,
        text=True,
    )
    assert (bool(run.returncode), "Windows has no" in run.stderr) == (fails, fails)
