"""Getting RAMS and GUM: from their public homes, or from a local folder.

weasel's own `assets` cannot take a folder, and exits 0 when a download fails.
"""

from __future__ import annotations

import shutil
import tarfile
import tempfile
import urllib.request
from pathlib import Path, PurePosixPath

from tqdm import tqdm
from wasabi import msg

from ..corpora.discourse.gum import SPLITS, STANDOFF
from ..errors import ArglinkError
from .prepare import ONTOLOGY

#: What training reads of each corpus, in its upstream layout.
NEEDED = {
    "rams": [*(f"data/{split}.jsonlines" for split in SPLITS), ONTOLOGY.as_posix()],
    "gum": ["splits.md", "dep", STANDOFF.as_posix()],
}


def fetch(assets: Path, local: Path | None, urls: dict[str, str]) -> None:
    """Fill `assets/NAME` for each of `urls`. Downloads are made once; a local copy is refreshed."""
    assets.mkdir(parents=True, exist_ok=True)
    for name in urls:
        target, needed = assets / name, NEEDED[name]
        in_place = local is None or local.resolve() == assets.resolve()
        if in_place and all((target / part).exists() for part in needed):
            msg.info(f"{target} is already there")
            continue
        with tempfile.TemporaryDirectory(dir=assets) as scratch:
            staged = Path(scratch) / name
            source = urls[name] if local is None else str(local / name)
            if local is None:
                _download(source, needed, staged)
            else:
                _copy(local / name, needed, staged)
            if missing := [part for part in needed if not (staged / part).exists()]:
                raise ArglinkError(f"{source} has no {missing[0]}.")
            if target.exists():
                shutil.rmtree(target)
            staged.rename(target)
        msg.good(f"{target} is from {source}")


def _copy(source: Path, needed: list[str], target: Path) -> None:
    for part in (source / part for part in needed):
        for file in part.rglob("*") if part.is_dir() else [part]:
            if file.is_file():
                copy = target / file.relative_to(source)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)


def _download(url: str, needed: list[str], target: Path) -> None:
    """Unpack the needed files of a `.tar.gz` that has one folder at its top."""
    try:
        with (
            urllib.request.urlopen(url, timeout=60) as response,
            tqdm.wrapattr(response, "read", desc=url, disable=None) as stream,
            tarfile.open(fileobj=stream, mode="r|gz") as archive,
        ):
            for member in archive:
                path = PurePosixPath(*PurePosixPath(member.name).parts[1:])
                wanted = any(path.is_relative_to(part) for part in needed)
                if wanted and member.isfile() and ".." not in path.parts:
                    (target / path).parent.mkdir(parents=True, exist_ok=True)
                    content = archive.extractfile(member)
                    (target / path).write_bytes(content.read() if content else b"")
    except (OSError, EOFError, tarfile.TarError) as error:
        raise ArglinkError(
            f"Cannot download {url}: {error}. To use a local copy, put it in FOLDER/{target.name} "
            "and run: spacy project run train . --vars.corpora FOLDER"
        ) from None
