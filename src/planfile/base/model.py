"""The base of every value that the library returns."""

from pydantic import BaseModel, ConfigDict

JSON_SCHEMA_VERSION = 1


class Model(BaseModel):
    # Deferred, so that a command pays only for the models that it uses.
    model_config = ConfigDict(
        frozen=True,
        defer_build=True,
        validate_by_name=True,
        serialize_by_alias=True,
        json_schema_serialization_defaults_required=True,
    )
