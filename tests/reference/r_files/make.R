# Writes the synthetic files beside it, for the tests of the R reader.
label <- rep(0:1, 3)
score <- c(0.1, 0.8, 0.5, 0.4, NA, 0.9)
d <- data.frame(
  outcome = factor(label, labels = c("control", "case")), score = score,
  grade = factor(c("low", "high", "mid", NA, "low", "high"), c("low", "mid", "high"), ordered = TRUE),
  seen = as.Date("2020-01-30") + c(0:4, NA), at = as.POSIXct("2020-01-30 23:30", tz = "America/New_York"),
  site = c("Zürich", NA), flag = c(TRUE, NA), n = c(NA, 2L)
)
d$coded <- structure(c(1, 2, 9, 1, 2, 1), labels = c(yes = 1, no = 2), na_values = 9, class = "haven_labelled_spss")
d$nested <- as.list(1:6)
for (packing in c("gzip", "bzip2", "xz")) saveRDS(d, paste0(packing, ".rds"), compress = packing)
saveRDS(cbind(label, score), "matrix.rds")
saveRDS(1:1e9, "sequence.rds")
model <- lm(score ~ label)
save(label, score, model, file = "vectors.rda")
train <- d[1:4, 1:2]
test <- d[5:6, 1:2]
save(train, test, file = "two.RData")
bytes <- as.raw(1:3)
save(train, bytes, file = "raw.RData")
