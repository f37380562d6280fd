# A whole run from a cold start: load the package and print one sequential design.
suppressMessages(library(rpact))
print(getDesignGroupSequential(kMax = 3, alpha = 0.05, beta = 0.1)$criticalValues)
