"""This package declares `/manifest`, `/ward`, `/gm wards`, `/gm reveal` and an attempt's buttons."""
