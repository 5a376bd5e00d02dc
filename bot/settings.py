"""Read the settings from the environment or a .env file."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="FLUX_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        populate_by_name=True,
        hide_input_in_errors=True,
    )

    discord_token: SecretStr | None = Field(default=None, validation_alias="DISCORD_TOKEN")
    data_dir: Annotated[Path, AfterValidator(Path.expanduser)] = Path("data")
    actions_per_minute: int = Field(default=120, ge=0)
    """This is the limit for each user. Zero means no limit."""
    shards: int | None = Field(default=None, ge=1)
    """If this is None, the bot takes Discord's recommendation."""
    api_url: str | None = Field(default=None, pattern=r"^https?://\S+$")
    gateway_url: str | None = Field(default=None, pattern=r"^wss?://\S+$")
    """This and `api_url` point the bot at a proxy instead of Discord's own addresses."""
