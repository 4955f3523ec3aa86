"""A trained pipeline as a wheel, through `spacy package`."""

from __future__ import annotations

import re
import tempfile
from pathlib import Path

from spacy.cli.package import package as spacy_package
from wasabi import msg

from ..errors import ArglinkError
from ..io.files import replacing


def package(pipeline: Path, output: Path, name: str, version: str) -> None:
    """Build a wheel of PIPELINE in the folder OUTPUT. It installs as LANG_NAME."""
    if not (pipeline / "meta.json").is_file():
        raise ArglinkError(
            f"{pipeline}: this is no saved pipeline. Train one first, or set vars.pipeline to a "
            "folder such as trained/model-best."
        )
    if not re.fullmatch(r"[a-z0-9_]+", name):
        raise ArglinkError(f"The name {name!r} may hold only a-z, 0-9 and _, as Python imports it.")
    # `spacy package` leaves two more copies of the weights beside the wheel.
    with tempfile.TemporaryDirectory() as scratch:
        spacy_package(
            pipeline,
            Path(scratch),
            name=name,
            version=version,
            create_sdist=False,
            create_wheel=True,
        )
        wheels = list(Path(scratch).glob("*/dist/*.whl"))
        if not wheels:
            raise ArglinkError("No wheel was built; see above. Is `build` installed?")
        with replacing(output / wheels[0].name) as target:
            target.write_bytes(wheels[0].read_bytes())
    installed = wheels[0].name.split("-")[0]
    msg.good(f"Built {output / wheels[0].name}", f"Once installed: spacy.load({installed!r})")
