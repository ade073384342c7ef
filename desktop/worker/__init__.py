"""The jobs that need both the library and the models, and the process that runs them."""
