# Draws the recipes in FOLDER/recipes.json with base R or ggplot2, and writes where panels and legends fell.
# Usage: Rscript draw.R FOLDER base|ggplot2
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
recipes <- jsonlite::fromJSON("recipes.json", simplifyDataFrame = FALSE)
found <- new.env()
one_of <- function(items) items[[sample(length(items), 1)]]
note_box <- function(role, x, y) found[[role]] <- c(found[[role]], list(c(min(x), min(y), max(x), max(y))))
symbol <- function(r) {
  switch(r$shape, circle = one_of(c(16, 19, 19)), open = one_of(c(1, 1, 1, 0, 2)), square = 15, triangle = 17,
         diamond = 18, plus = one_of(c(3, 3, 8)), cross = 4)
}
# How wide a symbol is beside the circle of the same size.
symbol_width <- function(pch) if (pch %in% c(2, 3, 8, 17)) 1.3 else 1

base_scatter <- function(r) {
  pch <- symbol(r)
  cex <- (r$size / r$scale - (pch == 19)) / 7.2 / symbol_width(pch)
  colours <- adjustcolor(r$colours, r$alpha)
  single <- max(r$panel) == 0
  if (!single) par(mfrow = c(ceiling((max(r$panel) + 1) / r$columns), r$columns), mar = c(2, 2, 1.5, 0.5), cex = 1)
  par(bty = one_of(c("o", "o", "l", "n")), las = one_of(0:1))
  for (panel in unique(r$panel)) {
    x <- r$x[r$panel == panel]
    y <- r$y[r$panel == panel]
    plot(x, y, pch = pch, cex = cex, col = colours[r$group[r$panel == panel] + 1], xlim = r$x_limits,
         ylim = r$y_limits, xaxs = "i", yaxs = "i", main = if (single) r$words[1] else panel + 1, xlab = r$words[2],
         ylab = r$words[3], panel.first = if ("grid" %in% r$extras) grid())
    note_box("panels", grconvertX(0:1, "npc", "device"), grconvertY(0:1, "npc", "device"))
    if ("fit" %in% r$extras) lines(lowess(x, y), col = one_of(c(2, 4)), lwd = one_of(1:2))
    if ("zero" %in% r$extras) abline(h = mean(y), lty = one_of(1:3), col = one_of(c("grey", "black", "red")))
    if ("rug" %in% r$extras) rug(x)
    if ("note" %in% r$extras) text(x[order(-abs(y))[1:3]], y[order(-abs(y))[1:3]], sample(99, 3), pos = 4, cex = 0.75)
  }
  if ("legend" %in% r$extras) {
    box <- legend(one_of(c("topright", "topleft", "bottomright")), legend = r$words[-(1:4)], pch = pch, pt.cex = cex,
                  col = colours, bg = "white")$rect
    note_box("covers", grconvertX(box$left + c(0, box$w), to = "device"), grconvertY(box$top - c(0, box$h), to = "device"))
  }
}

base_other <- function(r) {
  switch(r$chart, line = plot(cumsum(r$y), type = "l"), marked_line = plot(r$walk, type = one_of(c("b", "o"))),
         bar = barplot(r$walk, col = r$colours), histogram = hist(r$y), heat_map = image(outer(r$walk, rev(r$walk))),
         box = boxplot(r$y ~ sample(4, length(r$y), TRUE)), pie = pie(head(r$walk)),
         area = { plot(density(r$y)); polygon(density(r$y), col = r$colours) })
  note_box("panels", grconvertX(0:1, "npc", "device"), grconvertY(0:1, "npc", "device"))
}

# A grob that draws nothing, and notes the box that it was given.
probe <- function(role) grid::grob(role = role, cl = "probe")
drawDetails.probe <- function(x, recording) {
  corners <- grid::deviceLoc(grid::unit(0:1, "npc"), grid::unit(0:1, "npc"), valueOnly = TRUE)
  note_box(x$role, corners$x * found$dpi, found$height - corners$y * found$dpi)
}

ggplot_scatter <- function(r) {
  points <- data.frame(x = r$x, y = r$y, group = r$words[5 + r$group], panel = r$panel + 1)
  pch <- symbol(r)
  size <- (r$size / r$scale / symbol_width(pch) - 1.9 - (pch == 19)) / 2.85
  plot <- ggplot(points, aes(x, y)) +
    geom_point(aes(colour = group), shape = pch, size = max(size, 0.2), alpha = r$alpha) +
    scale_colour_manual(values = r$colours) + coord_cartesian(r$x_limits, r$y_limits, expand = FALSE)
  if ("fit" %in% r$extras) plot <- plot + geom_smooth(method = "lm", formula = y ~ x, se = one_of(c(TRUE, FALSE)))
  if ("zero" %in% r$extras) plot <- plot + geom_hline(yintercept = mean(r$y), linetype = one_of(1:3), colour = one_of(1:2))
  if ("rug" %in% r$extras) plot <- plot + geom_rug(alpha = 0.5)
  if ("note" %in% r$extras) plot <- plot + annotate("text", mean(r$x_limits), max(r$y), label = r$words[4])
  if (max(r$panel) > 0) plot <- plot + facet_wrap(~panel, ncol = r$columns)
  plot
}

ggplot_other <- function(r) {
  steps <- ggplot(data.frame(x = seq_along(r$walk), y = r$walk), aes(x, y))
  points <- ggplot(data.frame(y = r$y, level = factor(sample(4, length(r$y), TRUE))))
  cells <- transform(expand.grid(x = seq_along(r$walk), y = 1:8), value = rnorm(x))
  switch(r$chart, line = ggplot(data.frame(x = seq_along(r$y), y = cumsum(r$y)), aes(x, y)) + geom_line(),
         marked_line = steps + geom_line() + geom_point(), bar = steps + geom_col(), area = steps + geom_area(),
         histogram = points + geom_histogram(aes(y), bins = 30), box = points + geom_boxplot(aes(level, y)),
         heat_map = ggplot(cells, aes(x, y, fill = value)) + geom_tile(),
         pie = points + geom_bar(aes("", fill = level)) + coord_polar("y"))
}

with_ggplot <- function(r) {
  theme_of <- one_of(c(theme_grey, theme_grey, theme_grey, theme_bw, theme_bw, theme_minimal, theme_classic, theme_light,
                       theme_linedraw, theme_void))
  corner <- c(one_of(c(0.02, 0.98)), one_of(c(0.02, 0.98)))
  place <- if ("legend" %in% r$extras) one_of(list(corner, "right", "bottom")) else "none"
  plot <- (if (r$chart == "scatter") ggplot_scatter(r) else ggplot_other(r)) + theme_of() +
    (if (r$chart != "pie") annotation_custom(probe("panels"))) +
    labs(title = if (nzchar(r$words[1])) r$words[1], x = r$words[2], y = r$words[3]) +
    theme(legend.position = if (is.numeric(place)) "inside" else place, legend.position.inside = corner,
          legend.justification = if (is.numeric(place)) corner else "center",
          legend.background = element_rect(fill = "white", colour = one_of(c(NA, "grey50"))))
  table <- ggplotGrob(plot)
  box <- which(table$layout$name == "guide-box-inside")
  if (is.numeric(place) && length(table$grobs[[box]]$grobs)) {
    table$grobs[[box]]$grobs[[1]] <- gtable::gtable_add_grob(table$grobs[[box]]$grobs[[1]], probe("covers"), 1, 1, -1, -1)
  }
  grid::grid.draw(table)
}

if (arguments[2] == "ggplot2") library(ggplot2)
for (index in seq_along(recipes)) {
  r <- recipes[[index]]
  set.seed(r$seed)
  list2env(list(panels = list(), covers = list(), dpi = round(96 * r$scale), height = r$height), found)
  png(sprintf("%d.png", index - 1), r$width, r$height, res = found$dpi, type = "cairo")
  if (arguments[2] == "ggplot2") with_ggplot(r) else if (r$chart == "scatter") base_scatter(r) else base_other(r)
  dev.off()
  jsonlite::write_json(mget(c("panels", "covers"), found), sprintf("%d.json", index - 1))
}
