"""The packages that a project's manifests declare, for each package manager. A doubtful mention counts."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from denominator.patterns import regex
from denominator.toolchains._foreign import is_installed

_NAME = regex(r"[A-Za-z0-9][\w.-]*")
_COMMENT = regex(r"(?m)(?:^|\s)#(?!egg).*")
_PROSE = regex(r"(?m)^\s*(?:description|keywords)\s*=.*")
# "node_modules/@scope/name", /name@1.2.3, name@^1
_NODE_NAME = regex(r"(?:@[\w.-]+/)?[\w.-]+")
_NODE_LOCKS = ("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock")
# Where an alias may be set, or a module declared: vite.config.ts, tsconfig.app.json, env.d.ts
_NODE_ALIASES = regex(
    r"[.-]conf(?:ig)?[.-]|^[tj]sconfig|^\.\w+rc\b|^deno\.json|^import[-_]?map|\.d\.ts$|^index\.html$|webpack|esbuild"
)
_QUOTED_OR_KEY = regex(r"""["'`]\^?((?:@[\w.-]+/)?@?[\w.-]+)(?=["'`/$(*])|([\w$]+)\s*:""")

# What a package brings along or provides under another name, as `package: names`. A name in `@scope` is the scope.
_NODE_PROVIDES = (
    "nuxt: vue vue-router h3 ofetch nitropack @nuxt; expo: @expo expo-modules-core; next: server-only client-only "
    "styled-jsx; @docusaurus/core: @docusaurus @theme @theme-original @site @generated; vitepress: vue; "
    "@sveltejs/kit: svelte; ember-source: @ember @glimmer; react-scripts: jest @jest; jest: @jest; astro: @astrojs"
)
_PYTHON_PROVIDES = (
    "pillow: PIL; pyyaml: yaml; beautifulsoup4: bs4; scikit-learn: sklearn joblib scipy numpy; scikit-image: skimage; "
    "opencv: cv2 numpy; attrs: attr; pymupdf: fitz; protobuf: google; grpcio: grpc; pycryptodome: Crypto; "
    "pycryptodomex: Cryptodome; djangorestframework: rest_framework; djangorestframework-simplejwt: "
    "rest_framework_simplejwt; mysqlclient: MySQLdb; pymongo: bson gridfs; motor: pymongo bson gridfs; "
    "setuptools: pkg_resources distutils; pygobject: gi; pywin32: win32api win32con win32gui win32com win32process "
    "win32file win32event pythoncom pywintypes; pyobjc: objc AppKit Foundation Quartz Cocoa; dnspython: dns; "
    "biopython: Bio; wxpython: wx; matplotlib: mpl_toolkits pylab numpy PIL; django-cors-headers: corsheaders; "
    "fastapi: starlette pydantic anyio typing_extensions; pydantic: pydantic_core typing_extensions annotated_types; "
    "pydantic-settings: dotenv; flask: werkzeug jinja2 click itsdangerous markupsafe; django: asgiref sqlparse; "
    "requests: urllib3 certifi idna; boto3: botocore; pandas: numpy dateutil pytz; scipy: numpy; typer: click rich; "
    "sqlmodel: sqlalchemy pydantic; alembic: sqlalchemy; celery: kombu; pytest: _pytest pluggy packaging; "
    "mcp: pydantic anyio httpx starlette uvicorn; openai: httpx pydantic; anthropic: httpx pydantic; textual: rich; "
    "langchain: langchain_core langchain_text_splitters pydantic; transformers: huggingface_hub tokenizers tqdm "
    "safetensors numpy; tensorflow: keras numpy; streamlit: pandas numpy altair PIL; httpx: httpcore anyio; "
    "aiohttp: yarl multidict; faiss: faiss; ipython: traitlets; sphinx: docutils; pyzmq: zmq; pyserial: serial"
)


class Ecosystem(NamedTuple):
    """`manifest` matches a path. `read` takes the project's paths and their reader, and gives a test of a package."""

    manifest: re.Pattern[str]
    read: Callable[[list[str], Callable[[str], str]], Callable[[str], bool]]


def _provided(table: str, is_declared: Callable[[str], bool]) -> Iterator[str]:
    for package, _, names in (row.strip().partition(": ") for row in table.split(";")):
        yield from names.split() if is_declared(package) else ()


def _node(paths: list[str], text: Callable[[str], str]) -> Callable[[str], bool]:
    """Lock files are long, so they are read only for a package that the other files lack."""
    in_manifests = _read_node([path for path in paths if posixpath.basename(path) not in _NODE_LOCKS], text)
    in_all = cache(lambda: _read_node(paths, text))
    return lambda package: in_manifests(package) or in_all()(package)


def _read_node(paths: list[str], text: Callable[[str], str]) -> Callable[[str], bool]:
    declared: set[str] = set()
    for path in paths:
        name = posixpath.basename(path)
        if name == "package.json":
            try:
                declared.update(_node_names(json.loads(text(path))))
            except (ValueError, AttributeError, RecursionError):
                declared.update(_NODE_NAME.findall(text(path)))
        elif name in _NODE_LOCKS:
            declared.update(_NODE_NAME.findall(text(path)))
        elif _NODE_ALIASES.search(name) and not is_installed(path):
            declared.update(quoted or key for quoted, key in _QUOTED_OR_KEY.findall(text(path)))
    declared.update(list(_provided(_NODE_PROVIDES, declared.__contains__)))

    def is_declared(package: str) -> bool:
        types = "@types/" + package.lstrip("@").replace("/", "__")
        return not declared.isdisjoint((package, types, package.partition("/")[0]))

    return is_declared


def _node_names(manifest: dict[str, object]) -> Iterator[str]:
    yield str(manifest.get("name"))
    for key, table in manifest.items():
        if key.lower().endswith(("dependencies", "alias", "aliases", "engines", "browser")) and isinstance(table, dict):
            yield from table


def _squashed(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _words(texts: Iterable[str]) -> set[str]:
    return {name for text in texts for name in _NAME.findall(_PROSE.sub("", _COMMENT.sub("", text)))}


def _python(paths: list[str], text: Callable[[str], str]) -> Callable[[str], bool]:
    names = _words(text(path) for path in paths if PYTHON.manifest.search(path) or _PYTHON_OTHERS.search(path))
    known = set(map(_squashed, names))
    # python-dotenv is `dotenv`, PyJWT is `jwt`, and google-cloud-storage is `google`.
    for name in names:
        parts = re.split(r"[-_.]", name.lower())
        known.update("".join(parts[start:end]) for end in range(len(parts) + 1) for start in range(end))
    known.update([re.sub(r"^py(?:thon)?|py(?:thon)?$|\d+$", "", name) for name in known])
    known.update(map(_squashed, list(_provided(_PYTHON_PROVIDES, lambda package: _squashed(package) in known))))
    return lambda package: not known.isdisjoint((_squashed(package), _squashed(package).removesuffix("s")))


def _go(paths: list[str], text: Callable[[str], str]) -> Callable[[str], bool]:
    modules = {word.strip('"') for path in paths if GO.manifest.search(path) for word in text(path).split()}
    return lambda package: any("/".join(package.split("/")[:length]) in modules for length in range(1, 9))


def _cargo(paths: list[str], text: Callable[[str], str]) -> Callable[[str], bool]:
    names = _words(text(path) for path in paths if CARGO.manifest.search(path))
    # md-5 is `md5`, and rust-ini is `ini`.
    bare = {re.sub(r"^rust[-_]|[-_]rs$|\.workspace$|\.(?:version|path)$|^.*dependencies\.", "", name) for name in names}
    known = set(map(_squashed, names | bare))
    return lambda package: _squashed(package) in known


_PYTHON_OTHERS = regex(
    r"(?:^|/)(?:(?:uv|poetry|pdm|pixi|Pipfile)\.lock|(?:environment|conda)[^/]*\.ya?ml|(?:tox|pixi)\.\w+|manifest\.json"
    r"|Dockerfile[^/]*|requirements/[^/]+)$"
)
NODE = Ecosystem(regex(r"(?:^|/)package\.json$"), _node)
PYTHON = Ecosystem(
    regex(r"(?:^|/)(?:pyproject\.toml|setup\.(?:py|cfg)|Pipfile|[\w.-]*requirements[^/]*\.(?:txt|in))$"), _python
)
GO = Ecosystem(regex(r"(?:^|/)go\.mod$"), _go)
CARGO = Ecosystem(regex(r"(?:^|/)Cargo\.toml$"), _cargo)
