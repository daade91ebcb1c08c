library(testthat)
library(noughts)

test_check("noughts")
