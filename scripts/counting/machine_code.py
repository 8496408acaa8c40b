"""Warp instructions: each loop of a kernel's sm_90 machine code, times the trips that the emulator counted."""

import math
import os
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from counting.step import Kernel

ACCESSES = ("LDG", "STG", "ATOMG", "REDG")
IN_DOUBLE = ("DADD", "DMUL", "DFMA", "DSETP")


@dataclass
class Instruction:
    operation: str  # such as LDG.E.64
    lines: list[str]  # its source line, and then those that it was inlined through
    loop_start: int | None  # if it branches back

    @property
    def bytes_accessed(self) -> int:
        if not self.operation.startswith(ACCESSES):
            return 0
        bits = re.search(r"\.[USF]?(8|16|64|128)\b", self.operation)
        return int(bits[1]) // 8 if bits else 4


@dataclass
class Work:
    """Of all a kernel's warps."""

    instructions: float
    doubles: float  # the instructions in double precision
    bank_cycles: float


def short_line(line: str) -> str:
    """The two programs may have been built in different folders."""
    return "/".join(line.split("/")[-2:])


def run_tool(name: str, *arguments: str | Path, folder: str) -> str:
    cuda = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "bin")
    tool = shutil.which(name) or shutil.which(name, path=cuda)
    if not tool:
        raise LookupError(f"{name} is neither on the PATH nor in {cuda}")
    return subprocess.run([tool, *arguments], cwd=folder, capture_output=True, text=True, check=False).stdout


def listing_of(path: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        run_tool("cuobjdump", "-xelf", "sm_90", path, folder=folder)
        options = ("--print-code", "--print-line-info-inline")
        return "".join(run_tool("nvdisasm", *options, cubin, folder=folder) for cubin in Path(folder).iterdir())


def parse(listing: str) -> list[Instruction]:
    code: list[Instruction] = []
    labels: dict[str, int] = {}
    lines: list[str] = []
    new_lines: list[str] = []
    for text in listing.splitlines():
        if source := re.search(r'//## File "(.*?)", line (\d+)', text):
            new_lines.append(short_line(f"{source[1]}:{source[2]}"))
        elif label := re.match(r"(\.L_\w+):", text):
            labels[label[1]] = len(code)
        elif found := re.match(r"\s+/\*\w+\*/\s+(?:@\S+\s+)?([\w.]+)(?:.*`\((\S+)\))?", text):
            lines, new_lines = new_lines or lines, []
            if found[1] != "NOP":
                code.append(Instruction(found[1], lines, labels.get(found[2]) if found[1].startswith("BRA") else None))
    return code


def disassemble(build: Path, names: list[str]) -> dict[str, list[Instruction]]:
    """From the build's objects, since in the program the two precisions of a pass have one name. Raises LookupError."""
    found = {}
    for path in build.rglob("*.cu.o"):
        contents = path.read_bytes()
        if not any(name.encode() in contents for name in names):
            continue
        for function in listing_of(path).split("\n.text.")[1:]:
            for name in names:
                if re.match(rf"(_Z\d+)?{name}(_kernel)?[\d:]", function):
                    found[name] = parse(function)
    if missing := [name for name in names if name not in found]:
        raise LookupError(f"{build} holds no sm_90 code for {missing[0]}")
    return found


def loops_of(code: list[Instruction]) -> list[range]:
    """Outer loops first."""
    ends = {step.loop_start: k + 1 for k, step in enumerate(code) if step.loop_start is not None}
    return sorted((range(start, end) for start, end in ends.items()), key=len, reverse=True)


def bytes_moved(kernel: Kernel, code: list[Instruction], line: str, writes: bool) -> dict[int, int]:
    """By each instruction that a source line's loads, or its stores, became."""
    counted = {short_line(other) for other, _ in kernel.sites}
    moved = {}
    for k, step in enumerate(code):
        nearest = next((other for other in step.lines if other in counted), None)
        if step.bytes_accessed and nearest == short_line(line) and step.operation.startswith("LDG") != writes:
            moved[k] = step.bytes_accessed
    return moved


def executions(kernel: Kernel, code: list[Instruction]) -> list[float]:
    """How often each instruction is issued. Both sides of a branch count, but not a loop that never ran."""
    loops = loops_of(code)
    innermost = {k: loop for loop in loops for k in loop}
    trips: dict[range, list[float]] = {loop: [] for loop in loops}  # as each of its lines has them
    for (line, writes), site in kernel.sites.items():
        moved: Counter[range] = Counter()
        for k, size in bytes_moved(kernel, code, line, writes).items():
            if k in innermost:
                moved[innermost[k]] += size
        # An unrolled loop holds the line several times, and takes the trips of its remainder too.
        for loop, size in moved.most_common(1):
            trips[loop].append(site["visits"] / math.ceil(size / round(site["bytes"] / site["visits"])))
    # The compiler drops some loads of a pair, which no branch skips. In the search it is the other way round.
    choose = min if kernel.is_pair_pass else max
    times = [float(kernel.warps)] * len(code)
    for loop in loops:
        # Nothing counts the trips of a loop without accesses of its own, so it runs once each time it is reached.
        if any(code[k].bytes_accessed for k in loop if innermost[k] == loop):
            times[loop.start : loop.stop] = [choose(trips[loop] or [0])] * len(loop)
    return times


def work_of(kernel: Kernel, code: list[Instruction]) -> Work:
    times = executions(kernel, code)
    bank_cycles = 0.0
    for (line, writes), site in kernel.sites.items():
        # The emulator reads a whole record, and a GPU only the parts that are used.
        kept = sum(times[k] * size for k, size in bytes_moved(kernel, code, line, writes).items()) / site["bytes"]
        bank_cycles += site["bank_cycles"] * (min(kept, 1) if kept and kernel.is_pair_pass else 1)
    doubles = sum(n for n, step in zip(times, code, strict=True) if step.operation.startswith(IN_DOUBLE))
    return Work(sum(times), doubles, bank_cycles)
