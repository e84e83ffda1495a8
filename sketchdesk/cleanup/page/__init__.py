"""What needs the whole page in view: its sheet, paper, ruling, contrast, colour and scale."""
