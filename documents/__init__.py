"""Documents, the plain records made from them, and file readers."""
