#!/bin/sh
# Mends two of conda's activation scripts, which would add a second to each start of R or Quarto.
set -eu
hooks="$1/etc/conda/activate.d"

# R's looks for Java every time, and nothing here calls Java from R.
if [ -f "$hooks/activate-r-base.sh" ]; then
  grep -v javareconf "$hooks/activate-r-base.sh" > "$hooks/without-java"
  mv "$hooks/without-java" "$hooks/activate-r-base.sh"
fi

# Quarto's names an HTML parser that is not there, so Quarto uses a slower one. They run by name.
echo 'export QUARTO_DENO_DOM="${DENO_DOM_PLUGIN-}"' > "$hooks/quarto_parser.sh"
