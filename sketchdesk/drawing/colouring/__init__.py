"""From ink to flat colour: the areas that lines enclose, and the shapes that fill them."""
