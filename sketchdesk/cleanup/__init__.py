"""From a scan to ink: paper, working scale, tiles and options."""
