"""Doctests are collected by importing each module, which some cannot do without their extra."""

from importlib.util import find_spec

NEEDS = {
    "submodsum/annotator": "flask",
    "submodsum/interop": "sklearn",
    "submodsum/neural": "torch",
    "submodsum/video": "av",
}
collect_ignore = [folder for folder, module in NEEDS.items() if find_spec(module) is None]
