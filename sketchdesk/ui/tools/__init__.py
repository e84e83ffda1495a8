"""What a drag on the canvas does. One module for each tool."""
