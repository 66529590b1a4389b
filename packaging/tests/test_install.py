"""Each package, installed outside the checkout and run with nothing else on the PATH."""

import re
import shutil
import sys
import time
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

import pytest
from support import ROOT, break_proof, package, run, unpack

FIRST_VERDICT_SECONDS = 10

# No Rust, Java or C compiler can be found, nor any other program.
BARE = {"PATH": "/nonexistent"}


def from_archive(folder: Path) -> list[str | Path]:
    return [unpack(package("tlacert-[0-9]*.tar.gz"), folder) / "bin/tlacert"]


def from_pip(folder: Path) -> list[str | Path]:
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv", environment=BARE)
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv"]
    run(*pip, "install", "--no-index", package("*.whl"), environment=BARE)
    assert (folder / "venv/bin/tlacert-recheck").exists()
    return [folder / "venv/bin/tlacert"]


def from_uvx(folder: Path) -> list[str | Path]:
    options = ["--offline", "--cache-dir", folder / "cache", "--python", sys.executable]
    return [Path(sys.executable).with_name("uvx"), *options, "--from", package("*.whl"), "tlacert"]


@pytest.mark.parametrize("install", [from_archive, from_pip, from_uvx])
def test_a_first_verdict_comes_in_seconds(
    install: Callable[[Path], list[str | Path]], project: Path, tmp_path: Path
) -> None:
    bare = BARE | {"HOME": str(tmp_path)}
    start = time.monotonic()
    tlacert = install(tmp_path)
    said = run(*tlacert, "check", folder=project, environment=bare)
    seconds = time.monotonic() - start
    print(f"{install.__name__}: a first verdict after {seconds:.1f} s")
    assert "3/3 steps proved" in said
    assert "AgingChannel.cfg: ok" in said
    assert seconds < FIRST_VERDICT_SECONDS

    break_proof(project)
    assert "proof::unproved" in run(*tlacert, "check", folder=project, environment=bare, status=1)


def test_the_archive_searches_all_the_examples(installed: Path, tmp_path: Path) -> None:
    shutil.copytree(ROOT / "proofs", tmp_path / "proofs", ignore=shutil.ignore_patterns("kernel"))
    said = run(installed / "bin/tlacert", "check", "proofs", folder=tmp_path, environment=BARE)
    assert "unreachable (expected)" in said


def test_the_rechecker_alone_accepts_and_rejects(
    installed: Path, project: Path, tmp_path: Path
) -> None:
    recheck = unpack(package("tlacert-recheck-*.tar.gz"), tmp_path) / "bin/tlacert-recheck"
    gate = [recheck, "--against", ".", "--deny-assumed", "certificates"]
    run(installed / "bin/tlacert", "check", folder=project)
    assert "3/3 steps proved" in run(*gate, folder=project, environment=BARE)
    break_proof(project)
    assert "stale" in run(*gate, folder=project, environment=BARE, status=3)


def test_the_rechecker_is_the_same_wherever_it_is_built() -> None:
    pattern = "tlacert-recheck-*.tar.gz"
    here, elsewhere = package(pattern), package(pattern, "PACKAGES_FROM_ELSEWHERE")
    assert not here.samefile(elsewhere)
    assert sha256(here.read_bytes()).hexdigest() == sha256(elsewhere.read_bytes()).hexdigest()


def test_every_program_is_static(installed: Path, tmp_path: Path) -> None:
    unpack(package("tlacert-recheck-*.tar.gz"), tmp_path)
    shutil.unpack_archive(package("*.whl"), tmp_path, "zip")
    programs = [*installed.glob("bin/*"), *tmp_path.glob("*/bin/*"), *tmp_path.glob("*/scripts/*")]
    assert len(programs) == 5
    for program in programs:
        assert not re.search("INTERP|NEEDED", run("readelf", "--segments", "--dynamic", program))


def test_the_checksums_cover_every_package() -> None:
    folder = package("SHA256SUMS").parent
    checked = run("sha256sum", "--check", "SHA256SUMS", folder=folder).splitlines()
    assert checked == [f"{file.name}: OK" for file in sorted(folder.glob("tlacert-*"))]


def test_each_command_has_a_manual_page(installed: Path) -> None:
    commands = re.findall(r"\$ tlacert (\w+)", run(installed / "bin/tlacert", "--help"))
    pages = {page.stem for page in installed.glob("share/man/man1/*.1")}
    assert pages == {"tlacert", *(f"tlacert-{command}" for command in commands)}
    assert r"\-\-frozen" in (installed / "share/man/man1/tlacert-check.1").read_text()


def test_bash_completes_an_option(installed: Path) -> None:
    script = """source "$0"; COMP_WORDS=(tlacert check --fro) COMP_CWORD=2
        _tlacert tlacert --fro check; echo "${COMPREPLY[@]}" """
    completions = installed / "share/bash-completion/completions/tlacert"
    assert run("bash", "-c", script, completions) == "--frozen\n"
