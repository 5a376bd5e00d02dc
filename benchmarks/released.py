"""The release that figures are compared with."""

import subprocess
from pathlib import Path

COMMIT = "03c6942"
HERE = Path(__file__).parents[1]


def checkout(folder: Path) -> Path:
    """Its code, taken from this clone's history."""
    (code := folder / COMMIT).mkdir()
    packed = subprocess.run(["git", "archive", COMMIT], cwd=HERE, check=True, stdout=subprocess.PIPE).stdout
    subprocess.run(["tar", "-x"], cwd=code, check=True, input=packed)
    return code
