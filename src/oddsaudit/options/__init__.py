"""Each command's options, declared once for Python, the command line, the form and the echoed command.

Nothing here may import numpy: `--help` would wait for it.
"""
