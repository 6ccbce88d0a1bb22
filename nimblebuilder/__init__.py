"""An offline character builder for faster fifth edition.

The command line and the file formats are the public interface. The Python modules are internal.
"""

__version__ = "1.0.0"
