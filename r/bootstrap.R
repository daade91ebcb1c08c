# pkgbuild runs this before it builds the package, while the clone is still around this folder.
source("R/bundle.R")
bundle_engine("inst/python/noughts")
