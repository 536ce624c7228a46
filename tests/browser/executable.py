"""The Chromium that the browser tests and the benchmarks use."""

import os
import shutil

# The headless shell has no user interface, and takes a quarter less time.
EXECUTABLE_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def find_chromium():
    """Return the path in LASTSEEN_CHROMIUM, or else of a Chromium on PATH, or None."""
    setting = os.environ.get("LASTSEEN_CHROMIUM")
    return next(filter(None, map(shutil.which, [setting] if setting else EXECUTABLE_NAMES)), None)
