import json
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from tests.commands import SAMPLES

ROOT = Path(__file__).parent.parent


def call(*command, cwd):
    return subprocess.run(list(map(str, command)), cwd=cwd, check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The tracked files as a repository of their own, so that no build output lands in the work tree."""
    folder = tmp_path_factory.mktemp("source")
    for name in call("git", "ls-files", cwd=ROOT).splitlines():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    call("git", "init", cwd=folder)
    call("git", "add", "--all", cwd=folder)
    call("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "--message=All", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "--no-deps",
        "--no-build-isolation",
        "--wheel-dir",
        folder,
        source,
        cwd=folder,
    )
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_source_file_under_one_name(source, wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    tracked = call("git", "ls-files", cwd=source).splitlines()
    outside = ("tests/", "docs/", "benchmarks/", ".ci/")
    assert names == {f"dealgraph/{name}" for name in tracked if "/" in name and not name.startswith(outside)}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_does_the_main_job_from_another_folder(origin, source, wheel, tmp_path):
    requirement = wheel if origin == "wheel" else f"git+{source.as_uri()}"
    call(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        "site",
        requirement,
        cwd=tmp_path,
    )
    # With -S the editable install's hook does not load, and only the copy can be imported.
    paths = [str(tmp_path / "site"), sysconfig.get_path("purelib")]
    program = [
        sys.executable,
        "-S",
        "-c",
        f"import sys; sys.path += {paths!r}; from dealgraph.app.cli import main; main()",
    ]
    call(*program, "ingest", SAMPLES, cwd=tmp_path)
    largest = json.loads(call(*program, "deals", "--kind", "acquisition", "--limit", 1, cwd=tmp_path))
    assert largest["amount"] == 52_000_000_000
