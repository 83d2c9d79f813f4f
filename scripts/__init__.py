"""The steps of `project.yml` that are particular to one corpus or language."""
