"""Training: the shared run loop, the sketch synthesiser and one package for each trainer."""
