"""What families are made of: figures, scenes, pieces, selectors, textures and panels."""
