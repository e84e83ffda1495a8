"""Panning, zooming, rotating and mirroring the view."""
