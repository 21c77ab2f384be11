"""Reads the finite element kernels in forms/."""

import json
from pathlib import Path

import numpy as np

FORMS = Path(__file__).parent / "forms"


class Form:
    def __init__(self, path):
        self.spec = json.loads(path.read_text())
        self.arrays = dict(np.load(path.with_suffix(".npz")))

    def make_kernel(self, library, temporary_options=None, **options):
        """`library` is polyloom or loopy, which take the same calls."""
        arguments = [
            library.GlobalArg(entry["name"], np.dtype(entry["dtype"]), shape=tuple(entry["shape"]))
            for entry in self.spec["args"]
        ]
        temporaries = [
            library.TemporaryVariable(
                entry["name"],
                np.dtype(entry["dtype"]),
                shape=tuple(entry["shape"]),
                initializer=self.arrays.get("table/" + entry["name"]),
                read_only=entry["constant"],
                **(temporary_options or {}),
            )
            for entry in self.spec["temporaries"]
        ]
        return library.make_kernel(
            self.spec["domains"],
            self.spec["instructions"],
            arguments + temporaries,
            name=self.spec["function"],
            seq_dependencies=True,
            **options,
        )

    def inputs(self):
        names = [entry["name"] for entry in self.spec["args"]]
        return {name: self.arrays["in/" + name].copy() for name in names}

    def relative_error(self, outputs):
        """How far the outputs are from the stored results, at worst."""
        names = [entry["name"] for entry in self.spec["args"] if entry["is_output"]]
        pairs = [(outputs[name], self.arrays["out/" + name]) for name in names]
        return np.max([np.linalg.norm(got - want) / np.linalg.norm(want) for got, want in pairs])
