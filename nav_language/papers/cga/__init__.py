"""Paz-Argaman and Tsarfaty (2019): sentences to TURN, WALK and END on a map of tiles."""
