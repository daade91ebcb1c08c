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
  - r-generics
  - r-ggplot2
  - r-htmlwidgets
  - r-knitr
  - r-reticulate
  - r-rlang
  - r-rmarkdown
  - r-tibble
  # For tests and checks.
  - r-bit64
  - r-dplyr
  - r-future
  - r-glmnet
  - r-keras
  - r-lintr
  - r-parsnip
  - r-ranger
  - r-recipes
  - r-remotes
  - r-roxygen2
  - r-shiny
  - r-testthat
  - r-withr
  - r-workflows
  - r-xgboost
