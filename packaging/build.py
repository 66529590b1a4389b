#!/usr/bin/env python3
"""Builds tlacert's packages for the system that it runs on, and their checksums."""

import argparse
import gzip
import hashlib
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CHECKSUMS = "SHA256SUMS"
PROGRAMS = ["tlacert", "tlacert-recheck"]

# From Rust's name of a target to the one in a package's name, which is also that of vsce.
PLATFORMS = {
    "x86_64-unknown-linux-gnu": "linux-x64",
    "aarch64-unknown-linux-gnu": "linux-arm64",
    "x86_64-apple-darwin": "darwin-x64",
    "aarch64-apple-darwin": "darwin-arm64",
    "x86_64-pc-windows-msvc": "win32-x64",
}

COMPLETIONS = {
    "bash": "share/bash-completion/completions/tlacert",
    "zsh": "share/zsh/site-functions/_tlacert",
    "fish": "share/fish/vendor_completions.d/tlacert.fish",
    "elvish": "share/elvish/lib/tlacert.elv",
    "powershell": "share/powershell/tlacert.ps1",
}

STATIC = "-Ctarget-feature=+crt-static"
STRIP = "-Cstrip=symbols"

# The earliest time that a zip file can hold. A fixed one keeps the clock out of an archive's hash.
ZIP_TIME = (1980, 1, 1, 0, 0, 0)
TAR_TIME = 315_532_800


@dataclass(frozen=True)
class Build:
    """What is built, for which system, and where it goes."""

    version: str
    triple: str
    rustc_commit: str
    target: Path
    out: Path

    @property
    def platform(self) -> str:
        return PLATFORMS[self.triple]

    @property
    def is_windows(self) -> bool:
        return "windows" in self.triple

    def executable(self, program: str) -> str:
        return f"{program}.exe" if self.is_windows else program

    def stem(self, name: str) -> str:
        return f"{name}-{self.version}-{self.platform}"

    @property
    def link_flags(self) -> list[str]:
        """For the last crate alone, so that Cargo reuses the others. macOS has no static libc."""
        return [STRIP, STATIC] if "linux" in self.triple else [STRIP]

    @property
    def environment(self) -> dict[str, str]:
        """On Windows the compressor, which is C, must be compiled for the static runtime too."""
        return {"CARGO_ENCODED_RUSTFLAGS": STATIC} if self.is_windows else {}


def archive(build: Build) -> None:
    """Both programs, laid out as under /usr/local."""
    files = {f"bin/{build.executable(name)}": link(build, name).read_bytes() for name in PROGRAMS}
    tlacert = build.target / "release" / build.executable("tlacert")
    for shell, place in COMPLETIONS.items():
        files[place] = output(tlacert, "completions", shell)
    manual = files["share/man/man1/tlacert.1"] = output(tlacert, "man")
    for command in re.findall(r"^tlacert\\-(\w+)\(1\)$", manual.decode(), re.MULTILINE):
        files[f"share/man/man1/tlacert-{command}.1"] = output(tlacert, "man", command)
    for document in [ROOT / "README.md", ROOT / "LICENSE", *(ROOT / "docs").rglob("*.*")]:
        files[f"share/doc/tlacert/{document.relative_to(ROOT).as_posix()}"] = document.read_bytes()
    pack(build, "tlacert", files)


def recheck(build: Build) -> None:
    """The rechecker from the trusted crates alone, with no trace of where it was built."""
    cargo_home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
    sysroot = Path(output("rustc", "--print", "sysroot").decode().strip())
    # Where several of these match a path, the last one counts.
    places = {
        ROOT: "/tlacert",
        cargo_home.absolute(): "/cargo",
        sysroot / "lib/rustlib/src/rust": f"/rustc/{build.rustc_commit}",
        build.target: "/target",
    }
    flags = [f"--remap-path-prefix={real}={name}" for real, name in places.items()]
    flags += build.link_flags + ([STATIC, "-Clink-arg=/Brepro"] if build.is_windows else [])
    # With `--target`, the flags spare build scripts, and the result has a folder of its own.
    options = ["--no-default-features", "--target", build.triple]
    environment = {"CARGO_ENCODED_RUSTFLAGS": "\x1f".join(flags)}
    # Cargo reads a `.cargo/config.toml` from each folder above the one that it runs in.
    options += ["--manifest-path", str(ROOT / "Cargo.toml"), "--target-dir", str(build.target)]
    command = [*cargo("build", "tlacert-recheck"), *options]
    run(*command, folder=Path(ROOT.anchor), environment=environment)
    name = build.executable("tlacert-recheck")
    files = {
        f"bin/{name}": (build.target / build.triple / "release" / name).read_bytes(),
        "share/doc/tlacert-recheck/LICENSE": (ROOT / "LICENSE").read_bytes(),
    }
    pack(build, "tlacert-recheck", files)


def wheel(build: Build) -> None:
    """Both programs, for pip and uv."""
    tags = ["--compatibility", "manylinux2014"] if "linux" in build.triple else []
    options = ["--release", "--locked", *tags, "--out", str(build.out)]
    run("maturin", "build", *options, "--", *build.link_flags, environment=build.environment)


def vsix(build: Build) -> None:
    """The extension for VS Code, with `tlacert` inside."""
    folder, file = ROOT / "editors/vscode", build.out / f"{build.stem('tlacert')}.vsix"
    options = ["--binary", str(link(build, "tlacert")), "--target", build.platform]
    run("npm", "ci", folder=folder)
    run("npm", "run", "package", "--", *options, "--out", str(file), folder=folder)


PACKAGES: dict[str, Callable[[Build], None]] = {
    package.__name__: package for package in [archive, recheck, wheel, vsix]
}


def cargo(command: str, program: str) -> list[str]:
    return ["cargo", command, "--release", "--locked", "--package", "tlacert", "--bin", program]


def link(build: Build, program: str) -> Path:
    run(*cargo("rustc", program), "--", *build.link_flags, environment=build.environment)
    return build.target / "release" / build.executable(program)


def pack(build: Build, name: str, files: dict[str, bytes]) -> None:
    """Writes an archive whose bytes depend on the files alone."""
    stem = build.stem(name)
    if build.is_windows:
        with zipfile.ZipFile(build.out / f"{stem}.zip", "w") as zipped:
            for place, content in sorted(files.items()):
                entry = zipfile.ZipInfo(f"{stem}/{place}", ZIP_TIME)
                zipped.writestr(entry, content, zipfile.ZIP_DEFLATED)
        return
    with (
        gzip.GzipFile(build.out / f"{stem}.tar.gz", "wb", compresslevel=6, mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w") as tar,
    ):
        for place, content in sorted(files.items()):
            member = tarfile.TarInfo(f"{stem}/{place}")
            member.size, member.mtime = len(content), TAR_TIME
            member.mode = 0o755 if place.startswith("bin/") else 0o644
            tar.addfile(member, io.BytesIO(content))


def write_checksums(out: Path) -> None:
    """In the form that `sha256sum --check` reads."""
    packages = sorted(file for file in out.glob("tlacert-*") if file.is_file())
    lines = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in packages]
    (out / CHECKSUMS).write_text("".join(lines), newline="\n")
    print("".join(lines), end="")


def run(
    program: str, *arguments: str, folder: Path = ROOT, environment: dict[str, str] | None = None
) -> None:
    command = [locate(program), *arguments]
    subprocess.run(command, cwd=folder, env=os.environ | (environment or {}), check=True)


def output(program: str | Path, *arguments: str) -> bytes:
    return subprocess.check_output([locate(program), *arguments], cwd=ROOT)


def locate(program: str | Path) -> str:
    """On Windows, this is what finds `npm.cmd`."""
    return shutil.which(str(program)) or sys.exit(f"error: {program} is not on the PATH")


def describe(out: Path) -> Build:
    rustc = dict(re.findall(r"^([\w-]+): (\S+)", output("rustc", "-vV").decode(), re.MULTILINE))
    if rustc["host"] not in PLATFORMS:
        sys.exit(f"error: there is no package for {rustc['host']}; use `cargo install`")
    metadata = json.loads(output("cargo", "metadata", "--no-deps", "--format-version", "1"))
    version = next(it["version"] for it in metadata["packages"] if it["name"] == "tlacert")
    target = Path(metadata["target_directory"])
    return Build(version, rustc["host"], rustc["commit-hash"], target, out.resolve())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = ", ".join(PACKAGES)
    parser.add_argument("packages", nargs="*", metavar="PACKAGE", help=f"{names} [default: all]")
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="[default: dist]")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.packages if name not in PACKAGES]:
        parser.error(f"there is no package `{unknown[0]}`; choose from {names}")

    try:
        build = describe(arguments.out)
        build.out.mkdir(parents=True, exist_ok=True)
        for name in arguments.packages or PACKAGES:
            PACKAGES[name](build)
    except subprocess.CalledProcessError as failure:
        sys.exit(f"error: `{' '.join(failure.cmd)}` ended with status {failure.returncode}")
    write_checksums(build.out)


if __name__ == "__main__":
    main()
