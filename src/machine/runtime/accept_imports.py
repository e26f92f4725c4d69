"""Runs inside the sandbox. A newly built layer is kept only if this succeeds. Add a small real use of its packages."""

import importlib
import importlib.metadata
import re

WANTED: list[str] = []

for module, owners in importlib.metadata.packages_distributions().items():
    is_wanted = any(re.sub(r"[-_.]+", "-", owner).lower() in WANTED for owner in owners)
    if is_wanted and module.isidentifier() and not module.startswith("_") and module not in ("bin", "tests"):
        importlib.import_module(module)
