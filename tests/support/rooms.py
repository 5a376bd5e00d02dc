import discord

_VIEW = discord.Permissions.view_channel.flag


def backroom(t, *members):
    allowed = {one: discord.PermissionOverwrite(view_channel=True) for one in (*members, t.gm, t.bot.user)}
    shut = discord.PermissionOverwrite(view_channel=False)
    return t.guild.create_text_channel("back", overwrites={t.guild.default_role: shut, **allowed})


async def shut_out(t, channel, member):
    await t.bot.http.edit_channel_permissions(channel.id, member.id, 0, _VIEW, 1)
    await t.env.settle()
