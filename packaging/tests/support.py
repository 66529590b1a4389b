"""What the tests of the packages share."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def package(pattern: str, variable: str = "PACKAGES") -> Path:
    (only,) = Path(os.environ[variable]).glob(pattern)
    return only


def unpack(archive: Path, folder: Path) -> Path:
    run("tar", "-xzf", archive, "-C", folder)
    return folder / archive.name.removesuffix(".tar.gz")


def run(
    *command: str | Path,
    folder: Path | None = None,
    environment: dict[str, str] | None = None,
    status: int = 0,
) -> str:
    """Gives all that the command prints."""
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def break_proof(project: Path) -> None:
    """Leaves the step on line 8 without the definition that it needs."""
    module = project / "specs/Even.tla"
    module.write_text(module.read_text().replace("Even'  BY DEF Even", "Even'  OBVIOUS"))
