# Fits and draws the studies in FOLDER/studies.json, and writes where panels and markers fell.
# Usage: Rscript figures.R FOLDER
setwd(commandArgs(trailingOnly = TRUE)[1])
suppressPackageStartupMessages({ library(ggplot2); library(grid) })
found <- new.env()
one_of <- function(items) items[[sample(length(items), 1)]]
note_panel <- function(x, y) found$panels <- c(found$panels, list(c(min(x), min(y), max(x), max(y))))
note_points <- function(x, y, size) {
  found$points <- rbind(found$points, na.omit(cbind(x, y)))
  found$sizes <- c(found$sizes, rep_len(size * found$dpi / 72, length(x)))
}
on_device <- function(x, y) with(deviceLoc(x, y, valueOnly = TRUE), list(x = x * found$dpi, y = found$height - y * found$dpi))
note_viewport <- function() do.call(note_panel, on_device(unit(0:1, "npc"), unit(0:1, "npc")))

# Every library ends in these few calls, so watching them finds any figure's panels and markers.
setHook("plot.new", function() note_panel(grconvertX(0:1, "npc", "device"), grconvertY(0:1, "npc", "device")))
new_page <- function() list2env(list(panels = list(), points = matrix(0, 0, 2), sizes = NULL), found)
setHook("grid.newpage", new_page)
registerS3method("drawDetails", "gTree", function(x, recording) if (startsWith(x$name, "grill")) note_viewport(),
                 asNamespace("grid"))
invisible(suppressMessages({
  trace("plot.xy", where = asNamespace("graphics"), print = FALSE, quote(if (type %in% c("p", "b", "o"))
    note_points(grconvertX(xy$x, to = "device"), grconvertY(xy$y, to = "device"), 0.45 * par("ps") * par("cex") * cex + 0.75)))
  trace("drawDetails.points", where = asNamespace("grid"), print = FALSE, quote(with(on_device(x$x, x$y),
    note_points(x, y, 0.75 * get.gpar("fontsize")[[1]] * get.gpar("cex")[[1]] + 0.5))))
}))

themed <- function() one_of(c(theme_grey, theme_grey, theme_bw, theme_minimal, theme_classic, theme_light))()
residual_look <- function(fit) if (inherits(fit, "glm")) "stripes" else "residual"
lm_looks <- function(fit) c(residual_look(fit), "qq", "scale_location", "other", "leverage", "scatter")
gg_panels <- function(fit) {
  d <- data.frame(fitted = fitted(fit), resid = resid(fit), actual = fitted(fit) + resid(fit, "response"), row = seq_along(resid(fit)))
  dots <- list(shape = one_of(c(19, 19, 19, 1)), alpha = one_of(c(1, 1, 0.5)), colour = one_of(c("black", "black", "steelblue")))
  points <- do.call(geom_point, dots)
  zero <- geom_hline(yintercept = 0, linetype = one_of(1:3), colour = one_of(c("red", "blue", "black")))
  smooth <- if (runif(1) < 0.4) geom_smooth(method = "loess", formula = y ~ x, se = runif(1) < 0.5)
  predictions <- one_of(list(list(aes(fitted, actual), labs(x = "Predicted", y = "Observed")),
                             list(aes(actual, fitted), labs(x = "Actual values", y = "Predicted values"))))
  panels <- list(
    residual = ggplot(d, aes(fitted, resid)) + points + zero + smooth +
      one_of(list(labs(x = "Fitted values", y = "Residuals"), labs(x = ".fitted", y = ".resid"), labs(title = "Residual Plot"))),
    qq = ggplot(d, aes(sample = resid)) + do.call(stat_qq, dots) + stat_qq_line(colour = one_of(c("black", "red"))) +
      one_of(list(labs(), labs(title = "Q-Q Plot", x = "Theoretical Quantiles", y = "Sample Quantiles"))),
    index = ggplot(d, aes(row, resid)) + points + zero + labs(title = "Index Plot", x = "Observation Number", y = "Residuals"),
    other = ggplot(d, aes(resid)) + geom_histogram(bins = 20, colour = "black", fill = "grey80") + labs(title = "Histogram"),
    actual_vs_predicted = ggplot(d, predictions[[1]]) + points + geom_abline(linetype = one_of(1:2)) + predictions[[2]])
  lapply(panels, `+`, themed())
}

# Each draws a figure, and gives the looks of its panels in the order of drawing.
figures <- list(
  base_sheet = function(fit, d) {
    form <- one_of(list(list(c(2, 2), c(1, 2, 3, 5)), list(c(2, 2), c(1, 2, 3, 5)), list(c(2, 2), c(1, 2, 3, 5)),
                        list(c(1, 2), 1:2), list(c(2, 3), 1:5), list(c(2, 2), 1:4)))
    par(mfrow = form[[1]])
    plot(fit, which = form[[2]], pch = one_of(c(1, 1, 1, 19, 20)))
    lm_looks(fit)[form[[2]]]
  },
  base_residual = function(fit, d) {
    if (runif(1) < 0.6) plot(fit, 1) else { plot(fitted(fit), resid(fit), pch = one_of(c(1, 19))); abline(h = 0, lty = one_of(1:3)) }
    residual_look(fit)
  },
  base_spread = function(fit, d) { which <- one_of(c(3, 5)); plot(fit, which); lm_looks(fit)[which] },
  base_qq = function(fit, d) {
    turned <- runif(1) < 0.15
    if (runif(1) < 0.5) plot(fit, 2) else { qqnorm(resid(fit), datax = turned); qqline(resid(fit), datax = turned, col = one_of(1:2)) }
    "qq"
  },
  base_predictions = function(fit, d) {
    if (runif(1) < 0.5) plot(fitted(fit), d$y, xlab = "Predicted Values", ylab = "Actual Values")
    else plot(d$y, fitted(fit), xlab = "Observed", ylab = "Fitted", pch = one_of(c(1, 16)))
    abline(0, 1, col = one_of(1:2))
    "actual_vs_predicted"
  },
  base_matrix = function(fit, d) {
    pairs(head(d, 300), pch = one_of(c(1, 1, 19, 20)), panel = one_of(c(points, panel.smooth)))
    found$panels <- unique(found$panels)
    ifelse(c(diag(ncol(d))) == 1, "other", "scatter")
  },
  base_contour = function(fit, d) { contour(MASS::kde2d(d[[1]], d$y, h = 2 * c(1, sd(d$y)), n = 40), nlevels = one_of(5:20)); "other" },
  ggplot_residual = function(fit, d) { print(gg_panels(fit)$residual); residual_look(fit) },
  ggplot_qq = function(fit, d) { print(gg_panels(fit)$qq); "qq" },
  ggplot_predictions = function(fit, d) { print(gg_panels(fit)$actual_vs_predicted); "actual_vs_predicted" },
  ggplot_sheet = function(fit, d) {
    panels <- gg_panels(fit)[one_of(list(1:4, 1:4, 1:2, c(5, 1, 2)))]
    gridExtra::grid.arrange(grobs = panels, nrow = 1 + (length(panels) == 4))
    sub("index", "residual", names(panels))
  },
  ggplot_facets = function(fit, d) {
    count <- min(one_of(2:12), nrow(d) %/% 15)
    long <- data.frame(x = d[[1]], y = resid(fit), site = paste("site", LETTERS[seq_len(nrow(d)) %% count + 1]))
    print(ggplot(long, aes(x, y)) + geom_point(aes(colour = if (runif(1) < 0.4) site), show.legend = FALSE) +
          facet_wrap(~site, scales = one_of(c("fixed", "fixed", "free"))) + themed())
    rep("scatter", count)
  },
  ggally_matrix = function(fit, d) {
    print(GGally::ggpairs(head(d, 300), progress = FALSE))
    place <- function(side) as.integer(factor(round(sapply(found$panels, `[`, side))))
    ifelse(place(2) > place(1), "scatter", "other")
  },
  ggfortify_sheet = function(fit, d) {
    loadNamespace("ggfortify")
    print(autoplot(fit) + themed())
    lm_looks(fit)[c(1, 2, 3, 5)]
  },
  performance_sheet = function(fit, d) {
    print(performance::check_model(fit, detrend = runif(1) < 0.6))
    c("other", "residual", "scale_location", "leverage", if (ncol(d) > 2) "other", "qq")
  },
  dharma_sheet = function(fit, d) {
    plot(DHARMa::simulateResiduals(fit), quantreg = nrow(d) < 150)
    c("qq", "residual")
  },
  lattice_residual = function(fit, d) {
    print(lattice::xyplot(resid(fit) ~ fitted(fit), panel = function(...) {
      note_viewport(); lattice::panel.xyplot(..., type = c("p", "g")); lattice::panel.abline(h = 0) }))
    residual_look(fit)
  },
  lattice_qq = function(fit, d) {
    print(lattice::qqmath(~resid(fit), panel = function(...) { note_viewport(); lattice::panel.qqmath(...); lattice::panel.qqmathline(...) }))
    "qq"
  })

studies <- jsonlite::fromJSON("studies.json", simplifyDataFrame = FALSE)
for (index in seq_along(studies)) {
  s <- studies[[index]]
  set.seed(s$seed)
  d <- data.frame(s$x, y = s$y)
  fit <- if (s$family == "gaussian") lm(y ~ ., d) else glm(y ~ ., s$family, d)
  list2env(s[c("dpi", "height")], new_page())
  png(sprintf("%d.png", index - 1), s$width, s$height, res = s$dpi, type = "cairo")
  looks <- suppressMessages(suppressWarnings(figures[[s$figure]](fit, d)))
  dev.off()
  truth <- list(panels = found$panels, points = found$points, marker_px = median(c(found$sizes, 6)), looks = I(looks))
  jsonlite::write_json(truth, sprintf("%d.json", index - 1), auto_unbox = TRUE)
}
