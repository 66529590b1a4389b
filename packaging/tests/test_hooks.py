"""The hooks, as pre-commit runs them from a repository that has them."""

import shutil
import sys
from pathlib import Path

from support import ROOT, break_proof, run


def test_the_hooks_guard_a_commit(
    installed: Path, project: Path, environment: dict[str, str], tmp_path: Path
) -> None:
    environment["PATH"] = f"{installed / 'bin'}:{environment['PATH']}"

    def git(*arguments: str, folder: Path = project, status: int = 0) -> str:
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        return run(
            "git", *author, *arguments, folder=folder, environment=environment, status=status
        )

    def commit(folder: Path = project, status: int = 0) -> str:
        git("add", "--all", folder=folder)
        return git("commit", "--message=Change", folder=folder, status=status)

    hooks = tmp_path / "hooks"
    git("init", str(hooks))
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
    commit(hooks)
    revision = git("rev-parse", "HEAD", folder=hooks).strip()

    def use(hook: str) -> None:
        repository = f"{{repo: {hooks}, rev: '{revision}', hooks: [{{id: {hook}, args: [specs]}}]}}"
        (project / ".pre-commit-config.yaml").write_text(f"repos: [{repository}]\n")

    git("init")
    run(sys.executable, "-m", "pre_commit", "install", folder=project, environment=environment)
    use("tlacert-frozen")
    assert "archive::missing" in commit(status=1)
    use("tlacert-check")
    assert "Passed" in commit()
    use("tlacert-frozen")
    assert "Passed" in commit()

    break_proof(project)
    assert "certificate::stale" in commit(status=1)
    use("tlacert-check")
    assert "proof::unproved" in commit(status=1)
