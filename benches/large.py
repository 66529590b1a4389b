"""Measures checkpoints, scratch files and ranks on one model. It needs Linux and GNU time.

usage: large.py TLACERT MEASURE[,MEASURE...] ARGUMENTS OF explore...

The measures are disk, checkpoint, kills, speedup, memory and tcp. The last three need a build with MPI.
Every run must give the same digest.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

MIB = 1 << 20
BUDGET = 512 * MIB
KILLS = 20
TCP = ["--mca", "pml", "ob1", "--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "lo"]


@dataclass
class Run:
    seconds: float
    peaks: list[int]
    """The most resident bytes of each process."""
    counts: dict[str, int]

    def __str__(self) -> str:
        text = (
            f"{self.seconds:.1f} s, "
            + " ".join(f"{peak / MIB:.0f}" for peak in self.peaks)
            + " MiB"
        )
        for name in ("scratch_bytes", "sent_bytes"):
            if name in self.counts:
                text += f", {self.counts[name] / self.counts['states']:.1f} {name} a state"
        return text


class Bench:
    def __init__(self, program: str, arguments: list[str], folder: Path) -> None:
        self.explore = [program, "explore", *arguments, "--format", "json"]
        self.folder = folder
        self.digest: str | None = None

    def run(
        self, *flags: str, ranks: int = 0, tcp: bool = False, ceiling: int | None = None
    ) -> Run:
        """Kills a run whose resident memory passes the ceiling."""
        peaks, output = self.folder / "peaks", self.folder / "output"
        peaks.write_text("")
        command = ["time", "-f", "%M", "-a", "-o", str(peaks), *self.explore, *flags]
        if ranks:
            launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
            command = [*launcher, *(TCP if tcp else []), "-n", str(ranks), *command]
        start = time.monotonic()
        with (
            output.open("w") as out,
            subprocess.Popen(command, stdout=out, stderr=subprocess.DEVNULL) as run,
        ):
            while ceiling and run.poll() is None:
                enforce(run.pid, ceiling)
                time.sleep(0.01)
        seconds = time.monotonic() - start
        if run.returncode != 0:
            sys.exit(f"{' '.join(command)} ended with {run.returncode}\n{output.read_text()}")
        report = json.loads(output.read_text())
        self.digest = self.digest or report["digest"]
        if report["digest"] != self.digest:
            sys.exit(f"{' '.join(command)} gave another digest")
        counts = {name: value for name, value in report.items() if isinstance(value, int)}
        result = Run(seconds, [1024 * int(line) for line in peaks.read_text().split()], counts)
        print(
            f"  {counts['states']} states, {ranks or 'no'} ranks, {' '.join(flags)}: {result}",
            flush=True,
        )
        return result

    @cached_property
    def usual(self) -> Run:
        return self.run()

    def disk(self) -> str:
        usual = self.usual
        bounded = self.run("--scratch", str(self.folder), "--memory", str(BUDGET), ceiling=BUDGET)
        return f"{bounded.seconds / usual.seconds:.2f} times the time in memory"

    def checkpoint(self) -> str:
        saved = self.folder / "saved"
        usual, batched = self.usual, self.run("--scratch", str(self.folder))
        saving = self.run("--checkpoint", str(saved))
        size = sum(file.stat().st_size for file in saved.iterdir()) / saving.counts["states"]
        usual_ratio, batched_ratio = (saving.seconds / run.seconds for run in (usual, batched))
        return (
            f"{usual_ratio:.2f} times the time with no flag, {batched_ratio:.2f} times that with --scratch, "
            f"{size:.1f} bytes a state"
        )

    def kills(self) -> str:
        longest, moments = self.usual.seconds / 10, random.Random(0)
        flags = [
            "--checkpoint",
            str(self.folder / "killed"),
            "--checkpoint-every",
            str(longest / 8),
        ]
        killed = 0
        for _ in range(KILLS):
            try:
                subprocess.run(
                    [*self.explore, *flags],
                    capture_output=True,
                    check=True,
                    timeout=moments.uniform(0, 2 * longest),
                )
            except subprocess.TimeoutExpired:
                killed += 1
        resumed = self.run(*flags).counts.get("resumed_states", 0)
        return f"the same digest after {killed} kills; the last run resumed from {resumed} states"

    def speedup(self) -> str:
        one, two = (self.run("--workers", "1", ranks=ranks).seconds for ranks in (1, 2))
        batched = self.run("--workers", "1", "--scratch", str(self.folder)).seconds
        return f"two ranks are {one / two:.2f} times as fast as one, {batched / two:.2f} times as one with --scratch"

    def memory(self) -> str:
        (one,), four = self.usual.peaks, self.run("--workers", "1", ranks=4).peaks
        return f"the largest of four ranks has {max(four) / one:.0%} of one process's peak"

    def tcp(self) -> str:
        for ranks in range(1, 5):
            self.run("--workers", "1", ranks=ranks, tcp=True)
        return "the same digest on one to four ranks"


def enforce(parent: int, ceiling: int) -> None:
    try:
        for child in Path(f"/proc/{parent}/task/{parent}/children").read_text().split():
            pages = int(Path(f"/proc/{child}/statm").read_text().split()[1])
            if pages * os.sysconf("SC_PAGE_SIZE") > ceiling:
                os.kill(int(child), 9)
    except (FileNotFoundError, ProcessLookupError):
        pass  # It has just ended.


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    program, names, *arguments = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(program, arguments, Path(folder))
        every = (bench.disk, bench.checkpoint, bench.kills, bench.speedup, bench.memory, bench.tcp)
        measures: dict[str, Callable[[], str]] = {measure.__name__: measure for measure in every}
        for name in names.split(","):
            print(f"{name}: {measures[name]()}", flush=True)


if __name__ == "__main__":
    main()
