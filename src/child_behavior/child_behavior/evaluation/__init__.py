"""Labels, and how well results agree with them."""
