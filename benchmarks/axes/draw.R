# Draws the designs in FOLDER/designs.json, and writes where the panels fell.
# Usage: Rscript draw.R FOLDER base|ggplot2
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
found <- new.env()
add_panel <- function(x, y) found$panels <- c(found$panels, list(c(min(x), min(y), max(x), max(y))))

with_base <- function(d) {
  par(mfrow = c(d$facets, d$facets), las = sample(0:1, 1, prob = c(4, 1)), family = d$font)
  for (panel in seq_len(d$facets^2)) {
    plot(d$x$values, d$y$values, xlim = d$x$limits, ylim = d$y$limits, xaxs = "i", yaxs = "i", main = d$title,
         xlab = d$x$title, ylab = d$y$title, log = paste0(if (d$x$is_log) "x", if (d$y$is_log) "y", ""))
    add_panel(grconvertX(0:1, "npc", "device"), grconvertY(0:1, "npc", "device"))
  }
}

drawDetails.probe <- function(x, recording) {
  corners <- grid::deviceLoc(grid::unit(0:1, "npc"), grid::unit(0:1, "npc"), valueOnly = TRUE)
  add_panel(corners$x * found$dpi, dev.size("px")[2] - corners$y * found$dpi)
}

gg_scale <- function(scale, axis) {
  steps <- c(if (axis$is_log) "log10", if (diff(axis$limits) < 0) "reverse")
  labels <- switch(axis$format, thousands = scales::label_comma(), percent = scales::label_percent(scale = 1), waiver())
  scale(axis$title, limits = axis$limits, expand = c(0, 0), labels = labels, trans = if (length(steps)) steps else "identity")
}

with_ggplot <- function(d) {
  points <- data.frame(x = d$x$values, y = d$y$values)
  points$panel <- rep_len(seq_len(d$facets^2), nrow(points))
  theme_of <- sample(c(theme_grey, theme_grey, theme_bw, theme_minimal, theme_classic, theme_light), 1)[[1]]
  plot <- ggplot(points, aes(x, y)) + geom_point() + gg_scale(scale_x_continuous, d$x) +
    gg_scale(scale_y_continuous, d$y) + theme_of(base_family = d$font) + labs(title = if (nzchar(d$title)) d$title)
  if (d$facets > 1) plot <- plot + facet_wrap(~panel, ncol = d$facets)
  table <- ggplotGrob(plot)
  cells <- table$layout[startsWith(table$layout$name, "panel"), ]
  probes <- lapply(cells$name, function(name) grid::grob(name = name, cl = "probe"))
  grid::grid.draw(gtable::gtable_add_grob(table, probes, cells$t, cells$l, name = paste0("probe", cells$name)))
}

if (arguments[2] == "ggplot2") library(ggplot2)
designs <- jsonlite::fromJSON("designs.json", simplifyDataFrame = FALSE)
for (index in seq_along(designs)) {
  d <- designs[[index]]
  set.seed(d$seed)
  list2env(list(panels = list(), dpi = round(sample(c(72, 96), 1) * d$scale)), found)
  png(sprintf("%d.png", index - 1), round(d$width * d$scale), round(d$height * d$scale), res = found$dpi, type = "cairo")
  if (arguments[2] == "ggplot2") with_ggplot(d) else with_base(d)
  dev.off()
  jsonlite::write_json(found$panels, sprintf("%d.json", index - 1))
}
