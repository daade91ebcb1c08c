"""Boards as one side sees them."""

from noughts.game.views import last_movers_view, movers_view, swapped

__all__ = ["last_movers_view", "movers_view", "swapped"]
