"""The real agent CLIs, driven against a scripted model. Run with `make e2e`."""
