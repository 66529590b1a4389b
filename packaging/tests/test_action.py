"""The script steps of action.yml, with the variables and the files that a runner gives them."""

import functools
import hashlib
import http.server
import json
import re
import shutil
import subprocess
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pytest
import yaml
from support import ROOT, break_proof, package, run

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
SCRIPT_STEPS = [step for step in ACTION["runs"]["steps"] if "run" in step]


@dataclass
class Outcome:
    status: int = 0
    log: str = ""
    outputs: dict[str, str] = field(default_factory=dict)

    def commands(self) -> list[str]:
        """The lines that a runner would obey."""
        heeded = re.sub(r"::stop-commands::(\w+)\n.*?\n::\1::\n", "", self.log, flags=re.DOTALL)
        return [line for line in heeded.splitlines() if "::" in line]


@dataclass
class Runner:
    workspace: Path
    temporary: Path
    environment: dict[str, str]

    def use(self, **given: str) -> Outcome:
        inputs = {name: it.get("default") for name, it in ACTION["inputs"].items()}
        inputs |= {"binary": str(package("tlacert-[0-9]*.tar.gz"))} | given

        def value(expression: re.Match[str]) -> str:
            return json.dumps(inputs[expression[2]]) if expression[1] else inputs[expression[2]]

        paths, outputs = self.temporary / "path", self.temporary / "output"
        paths.write_text("")
        outputs.write_text("")
        outcome = Outcome()
        for step in SCRIPT_STEPS:
            variables = self.environment | {
                "PATH": ":".join([*paths.read_text().splitlines(), self.environment["PATH"]]),
                "GITHUB_ACTION_PATH": str(ROOT),
                "GITHUB_OUTPUT": str(outputs),
                "GITHUB_PATH": str(paths),
                "GITHUB_WORKSPACE": str(self.workspace),
                "RUNNER_OS": "Linux",
                "RUNNER_TEMP": str(self.temporary),
            }
            for name, text in step["env"].items():
                variables[name] = re.sub(r"\$\{\{ (toJSON\()?inputs\.(\w+)\)? }}", value, text)
            shell = ["bash", "-eo", "pipefail", "-c", step["run"]]
            done = subprocess.run(
                shell,
                cwd=self.workspace,
                env=variables,
                capture_output=True,
                text=True,
                check=False,
            )
            outcome.status, outcome.log = done.returncode, outcome.log + done.stdout + done.stderr
            if outcome.status:
                break
        outcome.outputs = dict(line.split("=", 1) for line in outputs.read_text().splitlines())
        return outcome


@pytest.fixture
def runner(project: Path, tmp_path: Path, environment: dict[str, str]) -> Runner:
    (tmp_path / "temporary files").mkdir()
    return Runner(project, tmp_path / "temporary files", environment)


@pytest.fixture
def address() -> Iterator[str]:
    """Of the archive, on a server of the test's own."""
    archive = package("tlacert-[0-9]*.tar.gz")
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=str(archive.parent))
    with http.server.HTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/{archive.name}"
        server.shutdown()


def test_a_failed_step_is_annotated(runner: Runner) -> None:
    break_proof(runner.workspace)
    outcome = runner.use()
    assert (outcome.status, outcome.outputs["status"]) == (1, "1")
    (annotation,) = outcome.commands()
    assert annotation.startswith("::error file=specs/Even.tla,line=8,")


def test_the_folder_that_is_cached_spares_the_search(runner: Runner) -> None:
    caches = [step["with"] for step in ACTION["runs"]["steps"] if "uses" in step]
    assert [cache["path"] for cache in caches] == ["${{ inputs.archive }}"] * 2

    first = runner.use(archive="kept")
    certificate = runner.workspace / "kept/specs/Even.proof.tlacert"
    written = certificate.stat().st_mtime_ns
    (runner.workspace / "specs/AgingChannel.cfg").unlink()
    second = runner.use(archive="kept")
    assert (first.status, second.status) == (0, 0)
    assert list(certificate.parent.glob("*.tlacert")) == [certificate]
    assert certificate.stat().st_mtime_ns == written
    assert first.outputs["key"] == second.outputs["key"]
    assert first.outputs["key"] != runner.use(archive="kept", paths="specs").outputs["key"]


def test_frozen_needs_the_certificates(runner: Runner) -> None:
    assert runner.use(frozen="true").status == 3
    assert runner.use().status == 0
    assert runner.use(frozen="true").status == 0
    assert runner.use(frozen="yes").status == 2


def test_the_binary_may_be_a_program_or_a_zip(runner: Runner, installed: Path) -> None:
    # An artifact loses its permission to be run.
    shutil.copyfile(installed / "bin/tlacert", runner.workspace / "downloaded")
    assert runner.use(binary="downloaded").status == 0
    zipped = runner.temporary / "package.zip"
    run("zip", "-q0", zipped, f"{installed.name}/bin/tlacert", folder=installed.parent)
    assert runner.use(binary=str(zipped)).status == 0
    assert "names no file" in runner.use(binary="absent").log
    assert "holds no tlacert" in runner.use(binary=str(package("tlacert-recheck-*"))).log


def test_a_download_needs_its_checksum(runner: Runner, address: str) -> None:
    digest = hashlib.sha256(package("tlacert-[0-9]*.tar.gz").read_bytes()).hexdigest()
    for binary, sha256, complaint in [
        (address, "", "is required"),
        (address, "0" * 64, f"is {digest}, which is not"),
        (f"{address}.absent", digest, "cannot be downloaded"),
    ]:
        outcome = runner.use(binary=binary, sha256=sha256)
        assert (outcome.status, outcome.outputs) == (2, {})
        assert complaint in outcome.log
    assert runner.use(binary=address, sha256=digest.upper()).status == 0


def test_inputs_stay_text(runner: Runner) -> None:
    assert not any("${{" in step["run"] for step in SCRIPT_STEPS)
    name = "--my $(touch ran) `touch ran` 'specs' *"
    (runner.workspace / "specs").rename(runner.workspace / name)
    outcome = runner.use(paths=f"{name}\n\n", archive=f"{name} kept", arguments="--effort\n2")
    assert outcome.status == 0, outcome.log
    assert (runner.workspace / f"{name} kept" / name / "Even.proof.tlacert").exists()
    assert not (runner.workspace / "ran").exists()


def test_what_a_specification_prints_is_no_command(runner: Runner) -> None:
    module = '---- MODULE Says ----\nEXTENDS TLC\nASSUME PrintT("::notice::mine")\n====\n'
    (runner.workspace / "Says.tla").write_text(module)
    (runner.workspace / "Says.cfg").write_text("")
    outcome = runner.use()
    assert "::notice::mine" in outcome.log
    assert not any("mine" in command for command in outcome.commands())
