"""What every command-line test needs."""
import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MOONLIT = str(Path(os.environ.get("MOONLIT", ROOT / "build/moonlit")).resolve())


def moonlit(*args, cwd=None, status=0, env=None):
    """Runs the program and checks its exit status, unless that is None."""
    done = subprocess.run([MOONLIT, *map(str, args)], cwd=cwd, env={**os.environ, **(env or {})},
                          capture_output=True, text=True, errors="replace", timeout=600)
    assert status is None or done.returncode == status, f"exit {done.returncode}\n{done.stdout}{done.stderr}"
    return done


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def wait_for(condition, seconds=60):
    """Polls until the condition gives something true, and returns that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result
