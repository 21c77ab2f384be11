"""The subcommands `analyze`, `count` and `machine`."""

import argparse
import runpy
import sys
from pathlib import Path

from .analysis import AssemblyAnalysis, KernelAnalysis, analyze, analyze_assembly, measure_machine
from .counts import count
from .errors import UsageError
from .kernel import Kernel


def _size(text: str) -> tuple[str, int]:
    name, _, value = text.partition("=")
    try:
        return name, int(value)
    except ValueError:
        raise argparse.ArgumentTypeError(f"'{text}' is not of the form n=100") from None


def _kernel_in_script(path: str, name: str | None) -> Kernel:
    kernels = {key: each for key, each in runpy.run_path(path).items() if isinstance(each, Kernel)}
    if not kernels:
        raise UsageError(f"{path} has no global variable that is a kernel")
    if name is not None and name not in kernels:
        raise UsageError(f"{path} has no kernel '{name}', but {', '.join(kernels)}")
    return kernels[name or list(kernels)[-1]]


def _subject(options: argparse.Namespace) -> Kernel | str:
    """A kernel, or else the text of assembly."""
    if options.file.endswith(".py"):
        return _kernel_in_script(options.file, options.kernel)
    content = sys.stdin.buffer.read() if options.file == "-" else Path(options.file).read_bytes()
    if content.startswith(b"PLMKERNL"):
        return Kernel.from_bytes(content)
    return content.decode(errors="replace")


def _run_analyze(options: argparse.Namespace) -> None:
    subject = _subject(options)
    analysis: AssemblyAnalysis | KernelAnalysis
    if isinstance(subject, str):
        if options.roofline or options.sizes:
            raise UsageError("sizes and --roofline are for kernels, not for assembly")
        analysis = analyze_assembly(subject, options.cpu, model=options.model, loop=options.loop)
        if len(analysis.loops) > 1:
            print(f"Loop {analysis.label}, of {', '.join(analysis.loops)}; --loop chooses.")
    else:
        analysis = analyze(
            subject,
            dict(options.sizes),
            cpu=options.cpu,
            model=options.model,
            fast_math=options.fast_math,
        )
        if options.roofline:
            analysis.plot_roofline(options.roofline)
    print(analysis)
    if options.ports:
        analysis.plot_ports(options.ports)


def _run_count(options: argparse.Namespace) -> None:
    subject = _subject(options)
    if isinstance(subject, str):
        raise UsageError(f"{options.file} is neither a Python script nor a stored kernel")
    print(count(subject).table(dict(options.sizes) or None))


def _run_machine(options: argparse.Namespace) -> None:
    print(measure_machine(again=options.again))


def _add_subject(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument("file", help=meaning)
    parser.add_argument("sizes", nargs="*", type=_size, metavar="n=100", help="parameters' values")
    parser.add_argument("--kernel", help="the script's variable; by default its last kernel")


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser("analyze", help="say what bounds a kernel or a loop in assembly")
    _add_subject(parser, "assembly, a Python script that makes a kernel, a stored kernel, or -")
    parser.add_argument("--cpu", help="LLVM's name for it; by default this machine's")
    parser.add_argument("--model", metavar="FILE", help="a model file")
    parser.add_argument("--loop", metavar="LABEL", help="the loop to take from the assembly")
    parser.add_argument("--fast-math", action="store_true", help="compile the kernel with it")
    parser.add_argument("--ports", metavar="IMAGE", help="draw the port pressure")
    parser.add_argument("--roofline", metavar="IMAGE", help="draw the roofline")
    parser.set_defaults(run=_run_analyze)
    parser = commands.add_parser("count", help="count a kernel's operations and accesses")
    _add_subject(parser, "a Python script that makes a kernel, or a stored kernel")
    parser.set_defaults(run=_run_count)
    parser = commands.add_parser("machine", help="show this machine's peak and bandwidths")
    parser.add_argument("--again", action="store_true", help="measure them anew")
    parser.set_defaults(run=_run_machine)
