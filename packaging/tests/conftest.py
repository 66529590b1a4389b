"""The tests take the packages that `build.py` has written to the folder in $PACKAGES."""

import os
import shutil
from pathlib import Path

import pytest
from support import ROOT, package, unpack


@pytest.fixture(scope="session")
def installed(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The archive, unpacked."""
    return unpack(package("tlacert-[0-9]*.tar.gz"), tmp_path_factory.mktemp("installed"))


@pytest.fixture
def project(tmp_path: Path) -> Path:
    """A folder outside the checkout, with a proof and a model in `specs`."""
    specs = tmp_path / "project/specs"
    specs.mkdir(parents=True)
    for name in ["Even.tla", "AgingChannel.tla", "AgingChannel.cfg"]:
        shutil.copy(ROOT / "proofs" / name, specs)
    return specs.parent


@pytest.fixture
def environment(tmp_path: Path) -> dict[str, str]:
    """That of a user who has no tlacert yet."""
    return {"PATH": os.defpath, "HOME": str(tmp_path)}
