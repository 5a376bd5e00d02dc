"""Discord's objects, with the fields that discord.py reads."""

APPLICATION = 1100000000000000001
TEXT, VOICE, PRIVATE_THREAD = 0, 2, 12
INVITED = 274878024704
"""The permissions that the invite link asks for."""
_LONG_AGO = "2020-01-01T00:00:00+00:00"
_MANAGE_GUILD = 1 << 5


def user(number):
    return {"id": str(number), "username": "Quillfeather", "discriminator": "0", "avatar": None}


def member(number):
    return {
        "user": user(number),
        "roles": [],
        "joined_at": _LONG_AGO,
        "flags": 0,
        "permissions": str(INVITED | _MANAGE_GUILD),
    }


def application():
    return {
        "id": str(APPLICATION),
        "name": "Fluxbot",
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(1),
        "verify_key": "",
    }


def dm(number):
    return {"id": str(number), "type": 1, "recipients": [user(number)]}


def channel(place):
    common = {"id": str(place.channel), "type": place.kind, "name": "play", "position": 0, "guild_id": str(place.id)}
    if place.kind == PRIVATE_THREAD:
        about = {"archived": False, "auto_archive_duration": 1440, "archive_timestamp": _LONG_AGO}
        counts = {"message_count": 0, "member_count": 1}
        return {**common, **counts, "parent_id": str(place.id), "owner_id": str(place.gm), "thread_metadata": about}
    return {**common, "bitrate": 64000, "user_limit": 0} if place.kind == VOICE else common


def attachment(number, name, size, url):
    return {"id": str(number), "filename": name, "size": size, "url": url, "proxy_url": url}


def guild(place):
    channels = [*place.furniture.get("channels", ()), *([] if place.kind == PRIVATE_THREAD else [channel(place)])]
    everyone = {"id": str(place.id), "name": "@everyone", "permissions": str(INVITED), "position": 0, "flags": 0}
    roles = [everyone | {"colors": {"primary_color": 0}}, *place.furniture.get("roles", ())]
    whole = {"id": str(place.id), "name": "Table", "unavailable": False, **place.furniture}
    return whole | {"channels": channels, "roles": roles}


def ready(session, shard, guilds, url):
    return {
        "user": user(APPLICATION),
        "session_id": session,
        "shard": shard,
        "resume_gateway_url": url,
        "guilds": [{"id": str(one.id), "unavailable": True} for one in guilds],
    }


def message(number, where, body):
    return {
        "id": str(number),
        "channel_id": str(where),
        "type": 0,
        "author": user(APPLICATION),
        "content": body.get("content") or "",
        "embeds": body.get("embeds") or [],
        "components": body.get("components") or [],
        "flags": body.get("flags") or 0,
    }


def interaction(number, kind, data, who, place=None, source=None):
    """With no place, it comes from a DM."""
    if place:
        where = {"guild_id": str(place.id), "channel": channel(place), "member": member(who)}
        where["app_permissions"] = str(place.permissions)
    else:
        where = {"channel": dm(who), "user": user(who)}
    return {
        "id": str(number),
        "application_id": str(APPLICATION),
        "type": kind,
        "token": f"interaction-token-{number}",
        "version": 1,
        "attachment_size_limit": 10 * 1024 * 1024,
        "data": data,
        **where,
        **({"message": dict(source)} if source else {}),
    }
