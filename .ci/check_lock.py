"""Fails if uv.lock has picked up a mirror, a credential or a path of somebody's machine."""

import ipaddress
import sys
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

LOCAL_DOMAINS = ("localhost", "local", "internal", "lan", "home", "corp", "test")


def is_public(address: str) -> bool:
    parts = urlsplit(address)
    host = parts.hostname or ""
    if parts.scheme != "https" or parts.netloc != host or parts.query:
        return False
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return "." in host and host.rpartition(".")[2] not in LOCAL_DOMAINS
    return False


def main() -> None:
    addresses = set()
    for package in tomllib.loads(Path("uv.lock").read_text())["package"]:
        if package["name"] != "samo":
            files = filter(None, [package.get("sdist"), *package.get("wheels", [])])
            addresses |= {*package["source"].values(), *(f.get("url") or f["path"] for f in files)}
    if private := sorted(address for address in addresses if not is_public(address)):
        sys.exit(f"uv.lock has an address that is not public: {private[0]}")
    if len(hosts := {urlsplit(address).hostname for address in addresses}) > 2:
        sys.exit(f"uv.lock should name one index and its file store, but names {hosts}")


if __name__ == "__main__":
    main()
