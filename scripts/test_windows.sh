#!/usr/bin/env bash
# Runs the Python tests on the wheel, under Windows Python in Wine. Arguments go to pytest.
# It needs Wine (on Debian, the packages wine and wine64), uv and micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
command -v wine >/dev/null || { echo "This needs Wine. Install the packages wine and wine64." >&2; exit 1; }

# The prefix links to the root folder. R CMD check would follow that in the temporary folder.
home="${NOUGHTS_WINDOWS:-${XDG_CACHE_HOME:-$HOME/.cache}/noughts-windows}"
python="$home/python"
export WINEPREFIX="$home/prefix" WINEDEBUG=-all WINEPATH="Z:$python/Library/bin;Z:$python"
export WINEDLLOVERRIDES="mscoree=;mshtml=;winedbg.exe=d;ucrtbase=n,b"
export NUMBA_CACHE_DIR="Z:$home/kernels" # so that they outlast a new wheel
unset PYTHONPATH R_HOME RETICULATE_PYTHON

if [ ! -e "$home/ready" ]; then
  mkdir -p "$home"
  "${MAMBA:-micromamba}" create --yes --quiet --platform win-64 --prefix "$python" \
    --override-channels --channel conda-forge python=3.12
  rm -f "$python/DLLs/_wmi.pyd" # it hangs under Wine
  winecfg -v win10
  touch "$home/ready"
fi

rm -rf "$home/dist"
uv build --quiet --wheel --out-dir "$home/dist"
# Later builds of pydantic, which typer uses, need a DLL that Wine 8 lacks.
uv pip install --quiet --python-version 3.12 --python-platform x86_64-pc-windows-msvc \
  --target "$python/Lib/site-packages" --reinstall-package noughts \
  "$(echo "$home"/dist/*.whl)[dask,gym]" hypothesis pexpect playwright pytest "pydantic<2.6"

# Wine 8 has no CopyFile2. Without it, shutil copies files itself.
echo "import _winapi; vars(_winapi).pop('CopyFile2', None)" >"$python/Lib/site-packages/wine.pth"

trap 'wineserver --kill || true' EXIT
# Through a pipe, because Wine cannot give Python every kind of Unix stream.
# Dask never starts under Wine, whose clock it cannot calibrate, so its tests are left out.
# The tests' own files are UTF-8. The package must name its encodings, and programs that the tests
# start have Windows' own.
# A heap at a random address now and then covers a page that Wine needs, and a process cannot start.
setarch --addr-no-randomize \
  wine "$python/python.exe" -X utf8 -X warn_default_encoding -m pytest -p no:cacheprovider \
  -k "not cluster" \
  -m "not r and not quarto and not browser and not compilers and not posix" "$@" </dev/null 2>&1 | cat
