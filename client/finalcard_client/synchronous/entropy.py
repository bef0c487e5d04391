# Do not edit: `.ci/client_sync.py` generates this from ../asynchronous.
"""Adding entropy to a match's seed, keeping what was asked for, and checking both afterwards."""

from collections.abc import Mapping
from typing import Any, TypedDict

import httpx

from finalcard_client import asked, keeping, seeds, types
from finalcard_client.asked import Asked
from finalcard_client.errors import Problem, Rigged
from finalcard_client.retrying import logger
from finalcard_client.synchronous.connection import Connection


class _Seen(TypedDict):
    """A room as it was last shown. It is kept with the entropy for its next match."""

    version: int
    shown: Asked
    asked: Asked  # the same, but for what its opener asked
    teams: dict[str, int]


# Under this name `kept` has each room's commitment whose match is not known yet, oldest first,
# with the room's code and the match that it was at.
_OFFERS = "offers"
_NOT_A_MEMBER = (403, 404)
_KEY_REUSED: types.Problem = {
    "type": "about:blank",
    "title": "Unprocessable Content",
    "status": 422,
    "code": "idempotency_key_reused",
    "detail": "This key started a match whose entropy is not in `kept`.",
}


def start_match(service: Connection, path: str, match: Mapping[str, Any], key: str | None) -> Any:
    with service._starts:
        presets = _presets(service)
        sent, (response, view) = _post_with_entropy(service, path, match, key)
    is_repeat = bool(key) and "Idempotent-Replayed" in response.headers
    if is_repeat and view["id"] in service.kept:
        return view
    if is_repeat and sent and not _has_commitment(service, view["id"], sent["commitment"]):
        if keeping.lasts(service.kept):
            raise Problem(_KEY_REUSED)
        logger.warning("An earlier run started match %s, so its entropy is not known.", view["id"])
        sent = {}
    wanted = asked.for_match(match, view, presets)
    kinds = [seat["kind"] for seat in wanted["seats"]]
    service.kept[view["id"]] = {
        "match": view["id"],
        "asked": wanted,
        **sent,
        "seat": kinds.index("human") if "human" in kinds else 0,
        **({"deck": wanted["deck"]} if wanted["deck"] else {}),
    }
    return view


def _post_with_entropy(
    service: Connection, path: str, match: Mapping[str, Any], key: str | None
) -> tuple[dict[str, str], tuple[httpx.Response, Any]]:
    if match.keys() & {"seed", "commitment", "entropy"}:
        answer = service._send("POST", path, {}, match, key)
        own = match.keys() & {"commitment", "entropy"}
        return {name: match[name].strip().lower() for name in own}, answer
    earlier = service.kept.get(f"key {key}") if key else None
    sent = earlier or seeds.fresh((service.request("POST", "/commitments"))["commitment"])
    if key:
        service.kept[f"key {key}"] = sent
    try:
        return sent, service._send("POST", path, {}, {**match, **sent}, key)
    except Problem as problem:
        if not earlier or problem.code != "stale_commitment":
            raise
        del service.kept[f"key {key}"]  # the service has forgotten the key, and the commitment
        return _post_with_entropy(service, path, match, key)


def _has_commitment(service: Connection, match: str, commitment: str) -> bool:
    started = (service.request("GET", f"/matches/{match}/events"))["results"][0]
    return bool(started["data"].get("commitment") == commitment)


def _presets(service: Connection) -> asked.Presets:
    if not service.presets:
        service.presets.update({it["name"]: it["options"] for it in service.pages("/rulesets")})
    return service.presets


def open_room(service: Connection, settings: Mapping[str, Any]) -> types.Room:
    presets = _presets(service)
    room = service.request("POST", "/rooms", settings)
    return offer(service, room, asked.for_room(settings, room, presets))


def offer(service: Connection, room: types.Room, wanted: Asked | None = None) -> types.Room:
    """Adds entropy to the room's next match, once, and notes the settings that it shows."""
    for commitment, (code, after) in service.kept.get(_OFFERS, {}).items():
        if code == room["code"] and after != room["match"]:
            _bind(service, commitment, code, after)
    if not (commitment := room["commitment"]):
        return room
    if sent := service.kept.get(commitment):
        if room["version"] > sent.get("seen", {}).get("version", 0):
            service.kept[commitment] = sent | {"seen": _seen(room, sent.get("seen"))}
        return room
    sent = seeds.fresh(commitment)
    try:
        after = (service.request("POST", f"/rooms/{room['code']}/entropy", sent))["match"]
    except Problem as problem:
        if problem.status not in (*_NOT_A_MEMBER, 409):
            raise
        return room
    seen = _seen(room, None)
    seen["asked"] = seen["asked"] | (wanted or {})
    service.kept[commitment] = {**sent, "room": True, "seen": seen}
    service.kept[_OFFERS] = service.kept.get(_OFFERS, {}) | {commitment: [room["code"], after]}
    return room


def _seen(room: types.Room, earlier: _Seen | None) -> _Seen:
    shown = asked.shown_by(room)
    return {
        "version": room["version"],
        "shown": shown,
        "asked": earlier["asked"] if earlier and earlier["shown"] == shown else shown,
        "teams": {it["id"]: it["team"] for it in room["members"] if it["team"] is not None},
    }


def bind_offers(service: Connection) -> None:
    """For a member who has not looked at their room since its match began."""
    for commitment, (code, after) in service.kept.get(_OFFERS, {}).items():
        _bind(service, commitment, code, after)


def _bind(service: Connection, commitment: str, code: str, after: str | None) -> None:
    """The first entropy that the service took before a match must be in that match.

    So a service that drops the commitment, or tries another, is found out.
    """
    was_moved = False  # by a pool, to a room with a commitment of its own
    try:
        following = _match_after(service, code, after)
        if following and not after:
            was_moved = (service.request("GET", f"/rooms/{code}"))["code"] != code
    except Problem as problem:
        if problem.status not in _NOT_A_MEMBER:
            raise
    else:
        if not following:
            return
        if following["id"] not in service.kept and not was_moved:
            _keep_if_seated(service, following["id"], commitment, following.get("settings_version"))
    offers = service.kept.get(_OFFERS, {})
    service.kept[_OFFERS] = {each: offers[each] for each in offers if each != commitment}


def _match_after(service: Connection, code: str, after: str | None) -> Any:
    """The room's match that came next, if any has. With no `after`, that is its first."""
    later = None
    for match in service.pages(f"/rooms/{code}/matches"):  # newest first
        if match["id"] == after:
            return later
        later = match
    return None if after else later


def _keep_if_seated(
    service: Connection, match: str, commitment: str, settings_version: int | None = None
) -> None:
    """Someone who left the room before its match is rightly left out of the seed."""
    if not (sent := service.kept.get(commitment)):
        return
    view = service.request("GET", f"/matches/{match}")
    if not view["my_seats"]:
        return
    seat = view["my_seats"][0]
    own = {**sent, "match": match, "seat": seat}
    seen = own.pop("seen", None)
    # The host may rightly have changed the room after this client last looked.
    if seen and settings_version is not None and seen["version"] >= settings_version:
        player = (view["seats"][seat]["player"] or {}).get("id", "")
        own["asked"] = asked.with_teams(seen["asked"], seen["teams"], player)
    service.kept[match] = own


def checked(service: Connection, export: types.ExportFile, match: str = "") -> types.ExportFile:
    """Raises `Rigged` if the deal could be chosen, or the match is not what was asked for."""
    started: Mapping[str, Any] = export["events"][0]["data"]
    if (match := str(match).lower() or export["match"]) not in service.kept:
        _keep_if_seated(service, match, started.get("commitment", ""))
    sent = service.kept.get(match, {})
    fault = seeds.fault(export, started, sent) if "entropy" in sent else None
    if fault := fault or asked.fault(sent.get("asked", {}), export, sent.get("seat")):
        raise Rigged(fault)
    return export
