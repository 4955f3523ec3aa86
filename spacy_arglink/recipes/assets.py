"""Getting the corpora of `corpora.yml`: from their public homes, or from a local folder.

weasel's own `assets` cannot take a folder, and exits 0 when a download fails.
"""

from __future__ import annotations

import gzip
import hashlib
import shutil
import sys
import tarfile
import tempfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import urlparse
from urllib.request import url2pathname

import pooch
import srsly
from wasabi import msg

from ..errors import ArglinkError


@dataclass(frozen=True)
class Asset:
    """An entry of `corpora.yml`, which describes the fields."""

    url: str
    needed: Sequence[str]
    checksum: str | None = None
    format: str | None = None
    splits: Sequence[str] = ()
    default: bool = False

    def missing(self, folder: Path) -> list[str]:
        return [pattern for pattern in self.needed if not any(folder.glob(pattern))]

    def files(self, folder: Path) -> list[str]:
        found = (file for pattern in self.needed for file in folder.glob(pattern))
        return sorted(file.relative_to(folder).as_posix() for file in found if file.is_file())

    def digest(self, folder: Path) -> str:
        """SHA-256 of the lines that `sha256sum` prints for the needed files, sorted by path."""
        lines = (f"{pooch.file_hash(folder / file)}  {file}\n" for file in self.files(folder))
        return hashlib.sha256("".join(lines).encode()).hexdigest()


ASSETS = {
    name: Asset(**entry)
    for name, entry in srsly.read_yaml(Path(__file__).with_name("corpora.yml")).items()
}


def select(names: str) -> list[str]:
    """The corpora in a list separated by commas, or the default ones if it is empty."""
    chosen = names.replace(",", " ").lower().split()
    if unknown := [name for name in chosen if name not in ASSETS]:
        raise ArglinkError(f"Unknown corpus {unknown[0]!r}: expected some of {', '.join(ASSETS)}.")
    return chosen or [name for name, asset in ASSETS.items() if asset.default]


def fetch(assets: Path, local: Path | None, urls: Mapping[str, str]) -> None:
    """Fill `assets/NAME` for each of `urls`. Downloads are made once; a local copy is refreshed."""
    assets.mkdir(parents=True, exist_ok=True)
    for name, url in urls.items():
        target, asset = assets / name, ASSETS[name]
        if (local is None or local.resolve() == assets.resolve()) and not asset.missing(target):
            msg.info(f"{target} is already there")
            continue
        with tempfile.TemporaryDirectory(dir=assets) as scratch:
            staged = Path(scratch) / name
            source = _download(url, asset, staged) if local is None else _copy(local, asset, staged)
            if missing := asset.missing(staged):
                raise ArglinkError(f"{source} has no {missing[0]}.")
            if asset.checksum and (digest := asset.digest(staged)) != asset.checksum:
                problem = f"The files of {source} have the checksum {digest}, not {asset.checksum}."
                if source == asset.url:
                    raise ArglinkError(f"{problem} {_advice(name)}")
                msg.warn(f"{source} is not the listed version of {name}; using it", problem)
            if target.exists():
                shutil.rmtree(target)
            staged.rename(target)
        msg.good(f"{target} is from {source}")


def _copy(local: Path, asset: Asset, target: Path) -> str:
    """Copy from the folder `local/NAME`, or else `local/archives/NAME.tar.gz`, and say which."""
    folder, archive = local / target.name, local / "archives" / f"{target.name}.tar.gz"
    if archive.is_file() and asset.missing(folder):
        _unpack(archive, asset, target, f"Cannot unpack {archive}")
        return str(archive)
    for file in asset.files(folder):
        (target / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / file, target / file)
    return str(folder)


def _download(url: str, asset: Asset, target: Path) -> str:
    failure, archive = f"Cannot download {url}", target.with_suffix(".tar.gz")
    if urlparse(url).scheme == "file":
        archive = Path(url2pathname(urlparse(url).path))
    else:
        msg.info(f"Downloading {url}")
        try:
            pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=60)(url, archive, None)
        except OSError as error:
            raise ArglinkError(f"{failure}: {error}. {_advice(target.name)}") from None
    _unpack(archive, asset, target, failure)
    return url


def _unpack(path: Path, asset: Asset, target: Path, failure: str) -> None:
    """Write the needed files of a `.tar.gz` that has one folder at its top."""
    try:
        with gzip.open(path) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                parts = PurePosixPath(member.name).parts[1:]
                wanted = any(PurePosixPath("/", *parts).match(f"/{each}") for each in asset.needed)
                if wanted and member.isfile() and ".." not in parts:
                    (file := target.joinpath(*parts)).parent.mkdir(parents=True, exist_ok=True)
                    content = archive.extractfile(member)
                    file.write_bytes(content.read() if content else b"")
            stream.read()  # gzip checks its length and CRC only at the end
    except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
        raise ArglinkError(f"{failure}: {error}. {_advice(target.name)}") from None


def _advice(name: str) -> str:
    return (
        f"To use your own copy, put it in FOLDER/{name} and run: "
        "spacy project run train . --vars.corpora FOLDER"
    )
