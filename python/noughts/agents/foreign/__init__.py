"""Other people's agents: their functions, objects, models and tables, and their conventions."""
