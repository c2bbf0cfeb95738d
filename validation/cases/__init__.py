"""Every module here that lists `CASES` joins the study.

Tables are published by their module's name, after those of the modules that set an `ORDER`.
"""
