"""Labels, training and export of the shipped models."""
