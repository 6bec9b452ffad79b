"""Reads the installed packages from an image's file table. Each package manager has a module."""

import csv
import sqlite3
import struct

from pinbot.core.contents.managers import apk, conda, dpkg, python, rpm
from pinbot.core.contents.table import APK, CONDA, DPKG, PIP, RPM, FileTable, Package

# Each has `find(table)`, which returns the paths of its records, and `read(table, path)`, which yields packages.
_MANAGERS = {DPKG: dpkg, APK: apk, RPM: rpm, CONDA: conda, PIP: python}
_DAMAGE = ValueError, LookupError, TypeError, RecursionError, csv.Error, sqlite3.Error, struct.error


def packages_in(table: FileTable) -> list[Package]:
    """Return every installed package. A record that cannot be read gives one more, whose `damage` says why."""
    packages = []
    for source, manager in _MANAGERS.items():
        for path in manager.find(table):
            try:
                packages.extend(manager.read(table, path))
            except _DAMAGE as error:
                why = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
                packages.append(Package(source, path, "", damage=why))
    return packages
