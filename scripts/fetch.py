"""Fetches a group of assets, and fails on a wrong checksum, which spaCy's command does not."""

import argparse
import hashlib
import json
import os
import shutil
import sys
import urllib.request
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import srsly

from spacy_dialnorm.files.lines import read_lines, replacing, write_lines

from . import ASSETS
from .requirements import require_train_extra

FOLDERS = {
    "ar": """madar-coda tatoeba-ar flores200-ar shami shami-coda qcri-pos ud-ar_padt ntrex
        arsarcasm-v2 sa-irony iq-ciad tn-tsac naous-dialogues arbanking77 oldi-seed
        maknuune unimorph-afb unimorph-arz camel-morph""".split(),
    "de": ["archimob", "ud-de_gsd", "noah", "ntrex", "maibaam", "xsid", "swissdial"],
    "nb": ["ndc-aligned", "ud-no_bokmaal", "nordial", "ntrex", "xsid", "dialect-regions"],
    "sv": ["swedia-finland", "cans-swedish", "ndc-swedish", "ud-sv_talbanken", "ntrex"],
    "tagging": [
        *("noah", "ud-de_gsd"),
        *("ndc-aligned", "ndc-treebank", "ud-no_bokmaal"),
        *("qcri-pos", "ud-ajp_madar", "ud-ar_padt"),
        *("swedia-finland", "ud-sv_talbanken"),
    ],
}


class Asset(NamedTuple):
    path: Path
    url: str
    checksum: str | None


def declared(folder: str, split: str) -> Iterator[Asset]:
    for asset in dict(srsly.read_yaml("project.yml"))["assets"]:  # type: ignore[arg-type]
        path = Path(asset["dest"])
        if path.is_relative_to(ASSETS / folder) and (split == "test" or not asset.get("extra")):
            yield Asset(path, asset["url"], asset.get("checksum"))
    if (listing := ASSETS / f"{folder}.md5").exists():
        address, *lines = read_lines(listing)
        for checksum, name in (line.split(maxsplit=1) for line in lines):
            url = address.removeprefix("# ") + name
            yield Asset(ASSETS / folder / name, url, None if checksum == "-" else checksum)


def md5(path: Path) -> str:
    return hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()


def fetch(asset: Asset, local: Path | None) -> None:
    if asset.path.exists() and asset.checksum in (None, md5(asset.path)):
        return
    source = local / asset.path.relative_to(ASSETS) if local else asset.url
    with replacing(asset.path) as draft:
        try:
            if isinstance(source, Path):
                shutil.copyfile(source, draft)
            else:
                urllib.request.urlretrieve(source, draft)
        except OSError as error:
            sys.exit(f"Cannot get {source}: {error}. Set local_data to a folder that has it.")
        if asset.checksum not in (None, md5(draft)):
            sys.exit(f"{source} does not have the checksum {asset.checksum}. Get it again.")


def fetch_norwegian_test_places(archive: Asset, local: Path | None) -> list[Path]:
    require_train_extra()
    from .resources import norwegian_places, place_of

    places = {place for place, (_, split) in norwegian_places().items() if split == "test"}
    folder = archive.path.with_name("aligned")
    copies = (local / folder.relative_to(ASSETS)).glob("*.vrt") if local else []
    files: list = [path for path in copies if place_of(path.name) in places]
    if not files:
        fetch(archive, local)
        (root,) = zipfile.Path(archive.path).iterdir()
        files = [file for file in (root / "aligned").iterdir() if place_of(file.name) in places]
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        (folder / file.name).write_bytes(file.read_bytes())
    return sorted(folder / file.name for file in files)


def _is_at_hand(path: Path, local: Path | None) -> bool:
    """Whether a file that is made from an asset is there, or could be copied."""
    if local and (local / path.relative_to(ASSETS)).exists():
        fetch(Asset(path, "", None), local)
    return path.exists()


def fetch_lebanese_posts(whole: Asset, local: Path | None) -> list[Path]:
    """Every third post is the development set."""
    dev = whole.path.with_name("dev.json")
    if not _is_at_hand(dev, local):
        fetch(whole, local)
        posts = json.loads(whole.path.read_bytes())
        write_lines(dev, [json.dumps(posts[::3], ensure_ascii=False)])
    return [dev]


def fetch_swissdial(archive: Asset, local: Path | None) -> list[Path]:
    """The development set stays zipped, as its publishers ask."""
    dev = archive.path.with_name("dev.zip")
    if _is_at_hand(dev, local):
        return [dev]
    if not (password := os.environ.get("SWISSDIAL_PASSWORD")):
        print(
            "Left out the SwissDial development set. To have it, set SWISSDIAL_PASSWORD to the "
            "password in the README of github.com/mainlp/dialects-text-vs-speech."
        )
        return []
    fetch(archive, local)
    names = [f"data/topics/swissdial_dev_{side}.tsv" for side in ("dial", "deu")]
    with zipfile.ZipFile(archive.path) as whole, replacing(dev) as draft:
        try:
            contents = [whole.read(name, password.encode()) for name in names]
        except RuntimeError as error:
            sys.exit(f"Cannot open {archive.path}: {error}. Check SWISSDIAL_PASSWORD.")
        with zipfile.ZipFile(draft, "w") as part:
            for name, content in zip(names, contents):
                part.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return [dev]


# Assets of which only a part is used. Each function returns the files that it has put in place.
PARTS = {
    ASSETS / "ndc-aligned/archive.zip": fetch_norwegian_test_places,
    ASSETS / "shami-coda/annotations.json": fetch_lebanese_posts,
    ASSETS / "swissdial/data.zip": fetch_swissdial,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", choices=FOLDERS)
    parser.add_argument("split", choices=["dev", "test"])
    parser.add_argument("--local", default="")
    args = parser.parse_args()
    local = Path(args.local) if args.local else None
    paths = []
    for asset in (each for folder in FOLDERS[args.group] for each in declared(folder, args.split)):
        if asset.path in PARTS:
            paths += PARTS[asset.path](asset, local)
        else:
            fetch(asset, local)
            paths.append(asset.path)
    stamp = ASSETS / f"verified/{args.group}.md5"
    write_lines(stamp, (f"{md5(path)}  {path.as_posix()}" for path in paths))
    print(f"{len(paths)} files are in place.")


if __name__ == "__main__":
    main()
