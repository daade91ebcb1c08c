"""Install conda-forge's micromamba in FOLDER/env, with nothing but Python.

It uses py-rattler from PyPI, and runs on any Python 3 that py-rattler supports.
"""

import asyncio
import subprocess
import sys
from pathlib import Path


def install_rattler(folder: Path) -> None:
    """Use this Python's pip or, if it has none, the one in a new virtual environment."""
    python = sys.executable
    if subprocess.run([python, "-m", "pip", "--version"], capture_output=True).returncode:
        subprocess.run([python, "-m", "venv", str(folder / "venv")], check=True)
        python = str(folder / "venv" / "bin" / "python")
    options = ["--quiet", "--upgrade", "--target", str(folder / "rattler")]
    subprocess.run([python, "-m", "pip", "install", *options, "py-rattler"], check=True)
    sys.path.insert(0, str(folder / "rattler"))


async def install_micromamba(prefix: Path) -> None:
    """Solve and install the one package."""
    import rattler

    records = await rattler.solve(
        ["conda-forge"], ["micromamba"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    tools = Path(sys.argv[1]).resolve()
    print("Fetching micromamba")
    install_rattler(tools)
    asyncio.run(install_micromamba(tools / "env"))
