"""/manifest, /ward and an attempt's buttons."""
