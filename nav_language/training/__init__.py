"""Corpora, generated directions, fitting and evaluation. Only fitting needs torch."""
