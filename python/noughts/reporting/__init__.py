"""Figures and Quarto reports."""
