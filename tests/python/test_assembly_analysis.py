"""The in-core model. Most tests use a toy CPU, so that each answer can be worked out on paper."""

import itertools
import random
import shutil
import subprocess
import sys

import pytest

import polyloom as plm

TOY = """
# Three ports, and no llvm-mca.
llvm = off
ports = A B C
width = 100
window = 0
forwarding = 10
integer_forwarding = 5
failed_forwarding = 20
"""
TOY_X86 = {
    3: [
        "vaddsd %xmm0, %xmm1, %xmm2", "vaddsd (%rax), %xmm1, %xmm2", "vaddpd %zmm0, %zmm1, %zmm2",
        "vaddpd %zmm0, %zmm1, %zmm2{%k1}", "vaddpd %zmm0, %zmm1, %zmm2{%k1}{z}",
        "imulq %rax, %rbx", "imulq $1, %rax, %rbx", "mulq %rbx", "popcntq %rax, %rbx",
    ],
    4: ["vfmadd231sd %xmm0, %xmm1, %xmm2", "cvtsi2sdq %rax, %xmm0", "cvttsd2siq %xmm0, %rax"],
    2: ["adcq %rax, %rbx", "vmovsd (%rax), %xmm0", "vmovupd (%rax), %xmm0", "movq (%rax), %rbx"],
    1: [
        "addq $1, %rax", "addq %rax, %rbx", "addq %rax, (%rbx)", "addq $1, (%rbx)", "decq %rax",
        "cmpq %rax, %rbx", "jne .L1", "je .L1", "jmp .L1", "vmovsd %xmm0, (%rax)",
        "movq %rax, (%rbx)", "movb %al, %bl", "movl %eax, %ebx", "movq %rax, %rbx",
        "xorl %eax, %eax", "vxorpd %xmm0, %xmm0, %xmm0", "vxorpd %xmm0, %xmm1, %xmm2",
        "leaq 8(%rax), %rbx", "cmovlq %rax, %rbx",
    ],
}  # fmt: skip
TOY_ARM = {
    4: ["fmla v0.2d, v1.2d, v2.2d", "fmadd d0, d1, d2, d3", "ldr d0, [x0, 8]", "ldr d0, [x0], 8"],
    3: ["fadd d0, d1, d2", "fadd z0.d, p0/m, z0.d, z1.d", "ins v0.d[1], x0", "csel x0, x1, x2, lt"],
    1: ["str d0, [x0], 8", "cmp x0, x1", "bne .L1", "b.ne .L1", "add x0, x1, 8"],
}


@pytest.fixture
def toy(tmp_path):
    def analyze(text, extra="", table=TOY_X86, **options):
        lines = [f"{each} ; latency={cycles}" for cycles, group in table.items() for each in group]
        path = tmp_path / "toy.model"
        path.write_text(TOY + "\n".join([*lines, extra]))
        return plm.analyze_assembly(text, "toy", model=path, **options)

    return analyze


@pytest.mark.parametrize(
    ("body", "cycles"),
    [
        ("vaddsd %xmm1, %xmm0, %xmm0", 3),
        ("vaddsd %xmm1, %xmm2, %xmm0", 0),
        ("vfmadd231sd %xmm1, %xmm2, %xmm0", 4),
        ("vaddsd (%rax), %xmm0, %xmm0", 3),
        ("vxorpd %xmm0, %xmm0, %xmm0; vaddsd %xmm1, %xmm0, %xmm0", 0),
        ("vxorpd %xmm1, %xmm0, %xmm0; vaddsd %xmm1, %xmm0, %xmm0", 4),
        ("xorl %eax, %eax; imulq %rbx, %rax", 0),
        ("vaddpd %zmm0, %zmm1, %zmm2{%k1}", 3),
        ("vaddpd %zmm0, %zmm1, %zmm2{%k1}{z}", 0),
        ("movb %bl, %al; imulq %rcx, %rax", 4),
        ("movl %ebx, %eax; imulq %rcx, %rax", 0),
        ("imulq $3, %rbx, %rax", 0),
        ("mulq %rbx", 3),
        ("cvtsi2sdq %rax, %xmm0", 4),
        ("movq %rcx, %rbx; adcq %rax, %rbx; decq %rdx", 2),
        ("movq %rcx, %rbx; adcq %rax, %rbx; addq $1, %rdx", 1),
        ("cmpq %rax, %rbx; cmovlq %rax, %rbx", 2),
        ("movq (%rax), %rax", 2),
        ("vaddsd %xmm3, %xmm0, %xmm2; vaddsd %xmm3, %xmm1, %xmm0; vaddsd %xmm3, %xmm2, %xmm1", 4.5),
    ],
)
def test_operands_have_their_roles(toy, body, cycles):
    assert toy(body).recurrence == cycles


def reloading(load, store, advance):
    return f"vmovsd {load}, %xmm0; vaddsd %xmm1, %xmm0, %xmm0; vmovsd %xmm0, {store}; {advance}"


@pytest.mark.parametrize(
    ("body", "cycles"),
    [
        (reloading("-8(%rsi,%rax,8)", "(%rsi,%rax,8)", "addq $1, %rax"), 13),
        (reloading("-16(%rsi)", "(%rsi)", "addq $8, %rsi"), 6.5),
        (reloading("8(%rsi)", "(%rsi)", "addq $8, %rsi"), 1),
        (reloading("8(%rsi,%rax,8)", "(%rsi,%rax,8)", "decq %rax"), 13),
        (reloading("-8(%rdi)", "(%rsi)", "addq $8, %rsi; addq $8, %rdi"), 1),
        (reloading("(%rsi)", "(%rsi,%rdx)", "addq %rdx, %rsi"), 13),
        (reloading("(%rdi)", "(%rsi)", "movq %rsi, %rdi; leaq 8(%rsi), %rsi"), 13),
        (reloading("total(%rip)", "total(%rip)", ""), 13),
        (reloading("one(%rip)", "other(%rip)", ""), 0),
        (reloading("(%rsi,%rax,8)", "(%rsi,%rax,8)", "movq (%rdi), %rax; addq $8, %rdi"), 1),
        (reloading("(%rsi)", "8(%rsi)", "addq $8, (%rsp); movq (%rsp), %rsi"), 13),
        ("vmovupd (%rsi), %xmm0; vmovsd %xmm0, 16(%rsi); addq $8, %rsi", 20),
        ("addq %rax, (%rsi)", 6),
    ],
)
def test_recurrences_through_memory(toy, body, cycles):
    assert toy(body).recurrence == cycles


@pytest.mark.parametrize(
    ("body", "cycles"),
    [
        ("fmla v0.2d, v1.2d, v2.2d", 2),
        ("fmadd d0, d1, d2, d0", 2),
        ("fmadd d0, d0, d2, d3", 4),
        ("fadd d0, d1, d2", 0),
        ("fadd z0.d, p0/m, z0.d, z1.d", 3),
        ("ins v0.d[1], x3", 3),
        ("cmp x0, x1; csel x0, x2, x3, gt", 4),
        ("ldr d0, [x0], #8", 1),
        ("ldr d0, [x0, #-8]; fadd d0, d0, d1; str d0, [x0], #8 // the next", 13),
    ],
)
def test_aarch64(toy, body, cycles):
    assert toy(body, "accumulation = 2", TOY_ARM).recurrence == cycles


def test_the_throughput_bound_is_the_optimum(toy):
    groups = ["A", "B", "C", "D", "A/B", "B/C", "C/D", "A/B/C", "A/D"]
    for seed in range(30):
        draw = random.Random(seed)
        work = {group: draw.randint(0, 9) for group in draw.sample(groups, 5)}
        uses = " ".join(f"{group}={cycles}" for group, cycles in work.items())
        analysis = toy("nop", f"ports = D\nnop ; {uses}")
        optimum = max(
            sum(cycles for group, cycles in work.items() if set(group) <= {*ports, "/"}) / size
            for size in range(1, 5)
            for ports in itertools.combinations("ABCD", size)
        )
        assert analysis.throughput == optimum
        assert max(analysis.pressure.values()) == pytest.approx(optimum)
        assert sum(analysis.instructions[0].pressure.values()) == pytest.approx(sum(work.values()))


def test_the_recurrence_is_the_rate_of_an_endless_machine(toy):
    for seed in range(40):
        draw = random.Random(seed)
        steps = [[draw.randrange(6) for _ in range(3)] for _ in range(draw.randint(2, 25))]
        ready, ends = [0] * 6, []
        for _ in range(120):
            for left, right, result in steps:
                ready[result] = max(ready[left], ready[right]) + 3
            ends.append(max(ready))
        analysis = toy("\n".join("vaddsd %xmm{}, %xmm{}, %xmm{}".format(*step) for step in steps))
        assert analysis.critical_path >= ends[0]
        assert analysis.recurrence == pytest.approx((ends[-1] - ends[-61]) / 60)


def test_fusion_and_elimination_relieve_the_front_end_and_the_chain(toy):
    body = ".L1: movq %rax, %rbx; imulq %rcx, %rbx; cmpq %rbx, %rdx; jne .L1"
    assert toy(body, "width = 2").front_end == 2
    fused = toy(body, "width = 2\nfuses_branches = 1")
    assert (fused.cycles, fused.bottleneck, fused.critical_path) == (1.5, "front_end", 6)
    assert fused.critical_lines == [1, 1, 1, 1]


FUNCTION = """
    .text
f:  movq %rdi, %rax
.Louter:
    vxorpd %xmm0, %xmm0, %xmm0
.Linner:
    vaddsd (%rax), %xmm0, %xmm0   # a comment; with a semicolon
    je .Lcold
.Lback:
    addq $8, %rax
    jne .Linner
    decq %rcx
    jne .Louter
1:  vaddpd %zmm0, %zmm1, %zmm2
    jne 1b
    ret
.Lcold:
    imulq %rbx, %rbx
    jmp .Lback
    .string "jne .L1; # /*"
"""


def test_loops_are_found_in_a_function(toy):
    assert toy(FUNCTION).loops == [".Linner", "1"]
    assert toy(FUNCTION).label == "1"
    inner = toy(FUNCTION, loop=".Linner")
    assert [instruction.line for instruction in inner.instructions] == [7, 8, 10, 11]
    assert inner.recurrences[0] == (3, [7], 1, ["%xmm0"])
    assert "left out: 2" in inner.verdict
    with pytest.raises(plm.NamingError, match=r"the loops are \.Linner, 1"):
        toy(FUNCTION, loop=".Louter")


@pytest.mark.parametrize(
    ("begin", "end"),
    [
        ("# OSACA-BEGIN", "# OSACA-END"),
        ("# LLVM-MCA-BEGIN name", "#LLVM-MCA-END"),
        ("movl $111, %ebx\n.byte 100,103,144", "movl $222, %ebx\n.byte 100\n.byte 103\n.byte 144"),
    ],
)
def test_markers_choose_the_instructions(toy, begin, end):
    analysis = toy(f"{FUNCTION}\n{begin}\nimulq %rax, %rbx\n{end}\nret")
    assert [instruction.text for instruction in analysis.instructions] == ["imulq %rax, %rbx"]


def test_text_as_people_type_it(toy):
    typed = "\ufeff.L1:\r\n\tIMULQ\t%RAX , %rbx /* two\r\nlines */\r\n\r\n  jne  .L1"
    assert [(each.line, each.latency) for each in toy(typed).instructions] == [(2, 3), (5, 1)]


def test_an_unknown_instruction_is_reported_and_not_free(toy, monkeypatch):
    with pytest.warns(UserWarning, match="twiddle"):
        analysis = toy("twiddle %rax, %rbx; imulq %rcx, %rbx")
    assert (analysis.unknown, analysis.cycles) == (["twiddle %rax, %rbx"], 4)
    assert analysis.verdict.startswith("At least")
    monkeypatch.setenv("POLYLOOM_STRICT", "1")
    with pytest.raises(plm.Error, match="twiddle"):
        toy("twiddle %rax, %rbx")


@pytest.mark.parametrize(
    ("text", "extra", "message"),
    [
        ("# nothing", "", "no instruction"),
        ("nop\nmovq (%rax, %rbx", "", "line 2: the brackets"),
        ("mov rax, [rbx]", "", "AT&T"),
        ("nop /* open", "", "not closed"),
        ("nop", "speed = 3", r"toy\.model.*line \d+: expected"),
        ("nop", "nop ; Z=1", "'Z' is not .* ports"),
        ("nop", "nop ; latency=nan", "not a number"),
        ("nop " + "1" * 5000, "", "limit of 4096 bytes"),
    ],
)
def test_bad_text_is_refused(toy, text, extra, message):
    with pytest.raises(plm.Error, match=message):
        toy(text, extra)


def test_without_llvm_mca_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setenv("POLYLOOM_LLVM_MCA", "/no/such/llvm-mca")
    with pytest.raises(plm.CompilerError, match="install LLVM 16"):
        plm.analyze_assembly("addq $1, %rax", "znver3")


def test_an_old_llvm_mca_is_refused(tmp_path, monkeypatch):
    program = tmp_path / "llvm-mca"
    program.write_text("#!/bin/sh\necho 'LLVM version 14.0.6'\n")
    program.chmod(0o700)
    monkeypatch.setenv("POLYLOOM_LLVM_MCA", str(program))
    with pytest.raises(plm.CompilerError, match=r"14\.0\.6.*install LLVM 16"):
        plm.analyze_assembly("addq $1, %rax", "znver3")


needs_mca = pytest.mark.skipif(not shutil.which("llvm-mca-16"), reason="needs llvm-mca-16")
TWELVE_FMAS = "\n".join(f"vfmadd231pd %ymm14, %ymm15, %ymm{k}" for k in range(12))


@pytest.fixture
def llvm_16(monkeypatch):
    monkeypatch.setenv("POLYLOOM_LLVM_MCA", "llvm-mca-16")


@needs_mca
@pytest.mark.parametrize(
    ("cpu", "text", "cycles"),
    [
        ("znver3", TWELVE_FMAS, 6),
        ("znver4", TWELVE_FMAS, 6),
        ("znver4", TWELVE_FMAS.replace("ymm", "zmm"), 12),
        ("znver3", "vmulpd (%rax), %ymm0, %ymm1; vmovapd %ymm1, %ymm0", 3),
        ("znver3", "vmovupd (%rax), %ymm0; vmovupd 32(%rax), %ymm0; vmovupd 8(%rax), %ymm0", 1.75),
        ("skylake", "vdivsd %xmm0, %xmm1, %xmm2; vdivsd (%rax), %xmm1, %xmm3", 8),
        ("skylake", "vaddpd (%rax), %ymm0, %ymm1;" * 3 + "vpermpd $1, %ymm0, %ymm2", 1.5),
        ("neoverse-n2", "ldr q1, [x0], #16; fadd v0.2d, v0.2d, v1.2d", 2),
    ],
)
def test_real_cpus(llvm_16, cpu, text, cycles):
    assert plm.analyze_assembly(text, cpu).cycles == cycles


@needs_mca
@pytest.mark.parametrize("cpu", ["znver3", "icelake-server"])
def test_a_gather_pays_for_each_lane_once(llvm_16, cpu):
    assert 2 <= plm.analyze_assembly("vgatherqpd %ymm2, (%rax,%ymm0,8), %ymm1", cpu).cycles <= 4


@needs_mca
def test_apples_assembly_reads_like_gnus(llvm_16):
    gnu = ".LBB0_1: // loop\n ldr q1, [x0], #16\n mla v0.4s, v1.4s, v1.4s\n b.ne .LBB0_1"
    apple = "LBB0_1: ; =>Loop Header\n ldr q1, [x0], #16\n mla.4s v0, v1, v1\n b.ne LBB0_1"
    first, second = (plm.analyze_assembly(text, cpu="apple-m1") for text in (gnu, apple))
    assert len(first.recurrences) == len(second.recurrences) == 2
    assert (first.cycles, first.pressure) == (second.cycles, second.pressure)


def test_a_locked_update_has_no_known_cost(llvm_16):
    with pytest.warns(UserWarning, match="lock"):
        assert plm.analyze_assembly("lock addq $1, (%rdi)", cpu="skylake").unknown


def test_llvm_mca_is_asked_only_about_new_forms(tmp_path, monkeypatch):
    log, program = tmp_path / "log", tmp_path / "llvm-mca"
    program.write_text(f'#!/bin/sh\necho >> "{log}"\nexec llvm-mca-16 "$@"\n')
    program.chmod(0o700)
    monkeypatch.setenv("POLYLOOM_LLVM_MCA", str(program))
    plm.analyze_assembly("imulq %rax, %rbx; addq $1, %rcx", "znver3")
    log.write_text("")
    assert plm.analyze_assembly("addq $77, %r9; imulq %r9, %r10", "znver3").cycles == 3
    assert log.read_text() == ""
    with pytest.warns(UserWarning, match="twiddle"):
        assert plm.analyze_assembly("twiddle %rax; shlq $2, %rbx", "znver3").cycles == 1
    assert log.read_text() == "\n"


@needs_mca
def test_a_model_file_overrides_single_figures(llvm_16, tmp_path):
    path = tmp_path / "mine.model"
    path.write_text("\ufeffvaddsd %xmm0, %xmm1, %xmm2 ; latency=7  # measured\r\n")
    analysis = plm.analyze_assembly("vaddsd (%rax), %xmm0, %xmm0", "znver3", model=path)
    assert (analysis.cycles, analysis.throughput) == (7, 0.5)
    with pytest.raises(plm.NamingError, match="no x86-64 CPU 'abacus'"):
        plm.analyze_assembly("addq $1, %rax", "abacus")


@needs_mca
def test_the_command_reads_standard_input(llvm_16):
    command = [sys.executable, "-m", "polyloom", "analyze", "-", "--cpu", "znver3"]
    done = subprocess.run(command, input=TWELVE_FMAS, capture_output=True, text=True, check=True)
    assert "6.00 cycles an iteration, bound by throughput" in done.stdout
