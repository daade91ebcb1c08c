# Python, R and Quarto. The Python libraries come from pyproject.toml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - uv
  - quarto
  - rpy2
  - r-base>=4.5
  - r-cli
  - r-ggplot2
  - r-knitr
  - r-reticulate
  - r-rlang
  - r-rmarkdown
  - r-tibble
  # For tests and checks.
  - r-keras
  - r-lintr
  - r-remotes
  - r-roxygen2
  - r-testthat
  - r-withr
