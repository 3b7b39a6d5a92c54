# Fits sound and faulty models, and saves each kind as broom exports it: Rscript fit.R FOLDER DRAWS [NAME...]
# The draws of one kind are stacked in NAME.csv, and the column `draw` tells them apart.
suppressMessages({library(MASS); library(lme4); library(broom); library(broom.mixed)})
arguments <- commandArgs(TRUE)

n <- 200
g <- factor(rep(1:50, each = 4))
counts <- function(y, x) glm(y ~ x, poisson)
binary <- function(link) function(x) {
  y <- rbinom(n, 1, binomial(link)$linkinv(-0.3 + 0.8 * x))
  glm(y ~ x, binomial(link))
}
trials <- function(sizes) function(x) {
  size <- sizes[sample.int(length(sizes), n, TRUE)]
  y <- rbinom(n, size, plogis(-0.5 + x))
  glm(cbind(y, size - y) ~ x, binomial)
}
overdispersed <- function(level) function(x) {
  y <- rnbinom(n, mu = level * exp(0.4 * x), size = 2)
  glm.nb(y ~ x)
}
amounts <- function(link, mean) function(x) {
  y <- rgamma(n, 2, 2 / mean(x))
  glm(y ~ x, Gamma(link))
}

models <- list(
  "least squares" = function(x) { y <- 1 + 2 * x + rnorm(n); lm(y ~ x) },
  "weighted" = function(x) { w <- 1 / (2.3 + x)^2; y <- 1 + 2 * x + rnorm(n) / sqrt(w); lm(y ~ x, weights = w) },
  "one factor" = function(x) { f <- gl(5, n / 5); y <- as.numeric(f) + rnorm(n); lm(y ~ f) },
  "intercept only" = function(x) { y <- 3 + rnorm(n); lm(y ~ 1) },
  "exponential errors" = function(x) { x <- runif(250); y <- 1 + 2 * x + rexp(250); lm(y ~ x) },
  "logit" = binary("logit"), "probit" = binary("probit"), "cloglog" = binary("cloglog"),
  "5 trials" = trials(5), "5 to 30 trials" = trials(5:30),
  "Poisson near 4" = function(x) counts(rpois(n, 4 * exp(0.4 * x)), x),
  "Poisson near 40" = function(x) counts(rpois(n, 40 * exp(0.4 * x)), x),
  "Poisson with an offset" = function(x) {
    t <- runif(n, 0.5, 5); y <- rpois(n, t * exp(0.5 + 0.4 * x)); glm(y ~ x + offset(log(t)), poisson)
  },
  "quasi-Poisson" = function(x) { y <- rnbinom(n, mu = 5 * exp(0.4 * x), size = 2.5 * exp(0.4 * x)); glm(y ~ x, quasipoisson) },
  "negative binomial near 5" = overdispersed(5), "negative binomial near 55" = overdispersed(55),
  "gamma, log" = amounts("log", function(x) exp(1 + 0.5 * x)),
  "gamma, inverse" = amounts("inverse", function(x) 1 / (1 + 0.3 * x)),
  "random intercepts" = function(x) { y <- 0.3 * x + rnorm(50)[g] + rnorm(n); lmer(y ~ x + (1 | g)) },
  "random intercepts, Poisson" = function(x) {
    y <- rpois(n, exp(1 + 0.3 * x + rnorm(50, 0, 0.6)[g]))
    glmer(y ~ x + (1 | g), family = poisson, control = glmerControl(calc.derivs = FALSE))
  },
  "fault: overdispersed" = function(x) counts(rnbinom(n, mu = exp(1 + 0.4 * x), size = 10), x),
  "fault: extra zeros" = function(x) counts(rpois(n, exp(1 + 0.4 * x)) * (runif(n) > 0.07), x),
  "fault: curve" = function(x) counts(rpois(n, exp(1 + 0.4 * x - 0.11 * x^2)), x),
  "fault: underdispersed" = function(x) {
    m <- exp(1 + 0.4 * x); counts(rbinom(n, ceiling(3 * m), m / ceiling(3 * m)), x)
  }
)

for (name in if (length(arguments) > 2) arguments[-(1:2)] else names(models)) {
  set.seed(sum(utf8ToInt(name)))
  exports <- lapply(seq_len(as.integer(arguments[2])), function(draw) {
    fit <- suppressMessages(suppressWarnings(models[[name]](runif(n, -2, 2))))
    data.frame(draw, suppressWarnings(augment(fit)), check.names = FALSE)
  })
  write.csv(do.call(rbind, exports), file.path(arguments[1], paste0(name, ".csv")), row.names = FALSE)
}
