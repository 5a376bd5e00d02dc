import discord
import simcord

_VIEW = discord.Permissions.view_channel.flag


def backroom(t, *members):
    allowed = {one: discord.PermissionOverwrite(view_channel=True) for one in (*members, t.gm, t.bot.user)}
    shut = discord.PermissionOverwrite(view_channel=False)
    return t.guild.create_text_channel("back", overwrites={t.guild.default_role: shut, **allowed})


async def shut_out(t, channel, member):
    await t.bot.http.edit_channel_permissions(channel.id, member.id, 0, _VIEW, 1)
    await t.env.settle()


def obfuscate(t, channel):
    """Show the bot a channel as Discord shows those that it cannot view. Its members' interactions still arrive."""
    shut = {"id": str(t.guild.id), "type": 0, "allow": "0", "deny": str(_VIEW)}
    stored = simcord.backend.serializers.channel_payload(t.env.backend, t.env.backend.get_channel(channel.id))
    t.env.backend.emit(
        "CHANNEL_UPDATE", {**stored, "name": "___hidden___", "flags": 1 << 17, "permission_overwrites": [shut]}
    )


async def overwrite(t, channel, member, **permissions):
    allow, deny = discord.PermissionOverwrite(**permissions).pair()
    await t.bot.http.edit_channel_permissions(channel.id, member.id, allow.value, deny.value, 1)
    await t.env.settle()
