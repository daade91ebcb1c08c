"""The public functions. They turn names, paths and models into agents, and call one layer."""
