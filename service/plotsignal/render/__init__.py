"""Pictures of plots and lineups. Only `options` may be imported at start-up: the rest brings in matplotlib."""
