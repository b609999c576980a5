# Writes what cutpointr and base R compute from the synthetic clinic.csv.
# Needs Debian's r-cran-cutpointr, r-cran-proc and r-cran-jsonlite. Run: Rscript cutoffs.R
suppressMessages({library(cutpointr); library(jsonlite)})
clinic <- read.csv("clinic.csv")

optimum <- function(column, method, metric, ...) {
  rows <- clinic[!is.na(clinic[[column]]), ]
  found <- cutpointr(
    rows[[column]], rows$disease, pos_class = 1, direction = if (column == "albumin") "<=" else ">=",
    method = method, metric = metric, break_ties = c, tol_metric = 1e-12, silent = TRUE, ...
  )
  I(sort(unlist(found$optimal_cutpoint)))
}
rules <- function(column) list(
  youden = optimum(column, maximize_metric, youden),
  `top-left` = optimum(column, minimize_metric, roc01),
  f1 = optimum(column, maximize_metric, F1_score),
  eer = optimum(column, minimize_metric, abs_d_sens_spec),
  cost = optimum(column, minimize_metric, misclassification_cost, cost_fp = 1, cost_fn = 3)
)

set.seed(1)
boot <- cutpointr(clinic$risk, clinic$disease, pos_class = 1, direction = ">=", metric = youden, break_ties = max,
                  boot_runs = 4000, boot_stratify = TRUE, silent = TRUE)$boot[[1]]
right_a <- (clinic$marker >= 4) == clinic$disease
right_b <- (clinic$risk >= 0.4) == clinic$disease
mcnemar <- function(rows) {
  only <- c(sum(right_a & !right_b & rows), sum(!right_a & right_b & rows))
  list(only_a = only[1], only_b = only[2], p = binom.test(only)$p.value)
}
curve <- function(column) pROC::roc(clinic$disease, clinic[[column]], levels = 0:1, direction = "<")

write_json(list(
  versions = sapply(c("cutpointr", "pROC"), function(p) format(packageVersion(p)), simplify = FALSE),
  best = sapply(c("marker", "risk", "rating", "albumin"), rules, simplify = FALSE),
  risk_youden_out_of_bag = list(sensitivity = mean(boot$sensitivity_oob), specificity = mean(boot$specificity_oob)),
  risk_bootstrap_auc = as.numeric(pROC::ci.auc(curve("risk"), method = "bootstrap", boot.n = 10000, progress = "none"))[c(1, 3)],
  marker_minus_risk = as.numeric(pROC::roc.test(curve("marker"), curve("risk"))$conf.int),
  mcnemar_marker_4_risk_0.4 = list(
    sensitivity = mcnemar(clinic$disease == 1), specificity = mcnemar(clinic$disease == 0), overall = mcnemar(TRUE)
  ),
  holm = list(p = c(0.04, 0.001, 0.03, 0.6, 0.03), adjusted = p.adjust(c(0.04, 0.001, 0.03, 0.6, 0.03), "holm"))
), "cutoffs.json", auto_unbox = TRUE, digits = NA, pretty = TRUE)
