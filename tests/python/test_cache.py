"""Nothing is compiled twice, and nothing that happens to the cache gives a wrong result."""

import os
import random
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from sandbox import check_scaling, compile_and_check, scaling, wait_until

import polyloom as plm


def forget_memory(sandbox):
    """Leaves the disk as it is."""
    aside = sandbox.folder / "aside"
    sandbox.cache.rename(aside)
    plm.clear_cache()
    aside.rename(sandbox.cache)


def test_hits_in_memory_and_on_disk(sandbox):
    before = plm.cache_stats()
    compile_and_check(2)
    compile_and_check(2)
    after = plm.cache_stats()
    assert (after.builds - before.builds, after.memory_hits - before.memory_hits) == (1, 1)
    assert (after.disk_entries, after.disk_bytes) == (1, sandbox.entries()[0].stat().st_size)
    script = "compile_and_check(2); stats = plm.cache_stats(); print(stats.disk_hits, stats.builds)"
    assert sandbox.run(script) == "1 0\n"
    assert len(sandbox.runs()) == 1
    sandbox.assert_tidy()


def test_the_key_covers_the_kernel_the_options_and_the_compiler(sandbox):
    compile_and_check(2)
    compile_and_check(3)
    compile_and_check(2, fast_math=True)
    sandbox.set("POLYLOOM_CFLAGS", "-g")
    compile_and_check(2)
    os.utime(sandbox.compiler, (1, 1))
    compile_and_check(2)
    assert len(sandbox.runs()) == len(sandbox.entries()) == 5


def test_the_cache_can_be_turned_off(sandbox):
    sandbox.set("POLYLOOM_NO_CACHE", 1)
    compile_and_check(2)
    compile_and_check(2)
    assert len(sandbox.runs()) == 2
    assert not sandbox.cache.exists()
    sandbox.set("POLYLOOM_NO_CACHE", 0)
    compile_and_check(2)
    assert sandbox.entries()


def test_the_folder_follows_xdg_and_is_private(sandbox):
    sandbox.set("POLYLOOM_CACHE_DIR", "")
    sandbox.set("HOME", sandbox.folder)
    sandbox.set("XDG_CACHE_HOME", "relative")
    assert plm.cache_folder() == sandbox.folder / ".cache/polyloom"
    sandbox.set("XDG_CACHE_HOME", sandbox.folder / "xdg")
    assert plm.cache_folder() == sandbox.folder / "xdg/polyloom"
    compile_and_check(2)
    modes = [path.stat().st_mode & 0o777 for path in sorted((sandbox.folder / "xdg").rglob("*"))]
    assert modes == [0o700, 0o600]
    sandbox.set("XDG_CACHE_HOME", "")
    sandbox.set("HOME", "")
    assert plm.cache_folder() is None
    compile_and_check(2)


@pytest.mark.parametrize("mode", [0o770, 0o707])
def test_what_others_can_write_is_not_loaded(sandbox, mode):
    compile_and_check(2)
    for runs, path in enumerate([sandbox.entries()[0], sandbox.cache], start=2):
        forget_memory(sandbox)
        path.chmod(mode)
        compile_and_check(2)
        assert len(sandbox.runs()) == runs
    sandbox.set("POLYLOOM_STRICT", 1)
    with pytest.raises(plm.CacheError, match="others can write"):
        compile_and_check(3)


def test_a_folder_that_cannot_be_made_costs_only_the_caching(sandbox):
    sandbox.set("POLYLOOM_CACHE_DIR", sandbox.compiler / "cache")
    compile_and_check(2)
    compile_and_check(2)
    assert len(sandbox.runs()) == 1
    sandbox.set("POLYLOOM_STRICT", 1)
    with pytest.raises(plm.CacheError, match="POLYLOOM_STRICT.*Not a directory"):
        compile_and_check(3)


@pytest.mark.parametrize("suffix", [".tmp", ".plm"])
def test_a_write_that_fails_costs_only_the_caching(sandbox, suffix):
    compile_and_check(2)
    entry = sandbox.entries()[0]
    plm.clear_cache()
    entry.with_suffix(".lock").mkdir()
    entry.with_suffix(suffix).mkdir()
    compile_and_check(2)
    assert not any(path.is_file() for path in sandbox.cache.iterdir())
    forget_memory(sandbox)
    sandbox.set("POLYLOOM_STRICT", 1)
    with pytest.raises(plm.CacheError, match="cannot write"):
        compile_and_check(2)


def test_damaged_entries_are_rebuilt(sandbox):
    chance = random.Random(1)
    compile_and_check(3)
    (other,) = sandbox.entries()
    held = compile_and_check(2)
    (entry,) = set(sandbox.entries()) - {other}
    before = plm.cache_stats().damaged
    for trial in range(30):
        good = entry.read_bytes()
        at = chance.randrange(len(good))
        flipped = good[:at] + bytes([good[at] ^ 1 << chance.randrange(8)]) + good[at + 1 :]
        kinds = flipped, good[:at], good + b"\0", chance.randbytes(at), b"", other.read_bytes()
        entry.write_bytes(kinds[trial % len(kinds)])
        check_scaling(held, 2)
        forget_memory(sandbox)
        held = compile_and_check(2)
        assert plm.cache_stats().damaged == before + trial + 1
    assert len(sandbox.runs()) == 32


def test_writers_killed_at_random(sandbox):
    script = """
        import random, time
        chance = random.Random(2)
        start = time.monotonic()
        compile_and_check(99)
        duration = time.monotonic() - start
        for factor in range(12):
            writers = []
            for _ in range(3):
                writers.append(os.fork())
                if not writers[-1]:
                    compile_and_check(factor)
                    os._exit(0)
            for writer in writers:
                time.sleep(chance.uniform(0, duration * 0.6))
                os.kill(writer, signal.SIGKILL)
                assert os.waitpid(writer, 0)[1] in (0, signal.SIGKILL)
            compile_and_check(factor)
        print(plm.cache_stats().damaged)
        """
    assert sandbox.run(script) == "0\n"
    assert len(sandbox.entries()) == 13


def test_waiting_for_a_writer_ends_with_ctrl_c_or_its_death(sandbox):
    sandbox.gate.touch()
    impatient = """
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            compile_and_check(2)
        except KeyboardInterrupt:
            print("interrupted")
        """
    with sandbox.start("compile_and_check(2)") as writer, ThreadPoolExecutor(1) as pool:
        wait_until(sandbox.runs)
        waiting = pool.submit(compile_and_check, 2)
        assert sandbox.run(impatient) == "interrupted\n"
        assert len(sandbox.runs()) == 1
        writer.send_signal(signal.SIGKILL)
        wait_until(lambda: len(sandbox.runs()) == 2)
        sandbox.gate.unlink()
        waiting.result()
    assert list(sandbox.cache.iterdir()) == sandbox.entries()


def test_sixteen_threads_compile_once(sandbox):
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(compile_and_check, [2] * 16))
    assert len(sandbox.runs()) == 1


def test_sixteen_ranks_compile_once(sandbox):
    # The compiler is held up until every rank is about to ask for it.
    script = """
        folder = plm.cache_folder().parent
        (folder / f"ready-{os.getpid()}").touch()
        if len(list(folder.glob("ready-*"))) == 16:
            (folder / "gate").unlink(missing_ok=True)
        compile_and_check(7)
        os.write(1, b"right ")
        """
    sandbox.gate.touch()
    command = ["mpirun", "-n", "16", *sandbox.command(script)]
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=240)
    assert done.stdout.split() == [b"right"] * 16
    assert len(sandbox.runs()) == 1


def test_the_least_recently_used_entries_are_evicted(sandbox):
    compile_and_check(2)
    limit = sandbox.entries()[0].stat().st_size * 7 // 2
    sandbox.set("POLYLOOM_CACHE_SIZE", limit)
    compile_and_check(3)
    compile_and_check(4)
    for entry in sandbox.entries():
        os.utime(entry, (1, 1))
    forget_memory(sandbox)
    for factor in 2, 5, 6:
        compile_and_check(factor)
    assert plm.cache_stats().disk_bytes <= limit
    forget_memory(sandbox)
    for factor in 2, 5, 6:
        compile_and_check(factor)
    assert (len(sandbox.entries()), len(sandbox.runs())) == (3, 5)


def test_size_limits_are_read(sandbox):
    for text, limit in {"": 2**30, "0": 0, "12": 12, "3k": 3072, "2G": 2**31}.items():
        sandbox.set("POLYLOOM_CACHE_SIZE", text)
        assert plm.cache_stats().disk_limit == limit
    for text in "-1", "G", "1.5G", "2 parsecs", "99999999999G":
        sandbox.set("POLYLOOM_CACHE_SIZE", text)
        with pytest.raises(plm.UsageError, match="POLYLOOM_CACHE_SIZE"):
            plm.cache_stats()


def test_the_memory_cache_is_bounded(sandbox):
    sandbox.set("POLYLOOM_CC", "tcc")
    first = compile_and_check(0)
    for factor in range(1, 520):
        plm.compile(scaling(factor))
    assert plm.cache_stats().memory_entries == 512
    check_scaling(first, 0)
    plm.clear_cache()
    assert plm.cache_stats().memory_entries == 0


def test_the_command_shows_and_clears_only_the_caches_files(sandbox):
    def command(action):
        words = [sys.executable, "-m", "polyloom", "cache", action]
        return subprocess.run(words, capture_output=True, text=True)

    assert "entries  0" in command("stats").stdout
    assert not sandbox.cache.exists()
    program = compile_and_check(2)
    (sandbox.cache / "notes.plm").touch()
    assert command("stats").stdout.startswith(f"folder   {sandbox.cache}\nentries  1\n")
    assert command("clear").stdout == "removed 1 entry\n"
    assert os.listdir(sandbox.cache) == ["notes.plm"]
    check_scaling(program, 2)
    sandbox.cache.chmod(0o777)
    refused = command("clear")
    assert refused.returncode == 1
    assert refused.stderr.startswith("polyloom: the cache folder")
