"""The OpenAPI schema."""

from drf_spectacular import openapi
from drf_spectacular.authentication import TokenScheme
from drf_spectacular.utils import OpenApiResponse

from gradebook.api.errors import ERRORS, ErrorSerializer


class BearerScheme(TokenScheme):
    target_class = "gradebook.api.tokens.BearerToken"
    name = "token"
    priority = 1


class AutoSchema(openapi.AutoSchema):
    def get_operation_id(self) -> str:
        return super().get_operation_id().replace(".", "_")  # Code generators name methods after it.

    def get_summary(self) -> str | None:
        """A handler's first line. Lists and single records, whose handlers are inherited, are named for their route."""
        inherited = {"list": f"List {self.get_tags()[0]}", "retrieve": "Get one"}
        return inherited.get(getattr(self.view, "action", ""), super().get_description().partition("\n")[0].rstrip("."))

    def get_description(self) -> str:  # type: ignore[override]
        text = super().get_description()
        return text if getattr(self.view, "action", "") in ("list", "retrieve") else text.partition("\n")[2].strip()

    def _get_response_bodies(self, direction: openapi.Direction = "response") -> dict[str, object]:
        statuses = [400, 401, 429, 503, 507]
        statuses += [403] if self.get_tags()[0] in ("models", "runs") else []
        statuses += [404] if "{" in self.path else []
        statuses += [409] if self.method != "GET" or "." in self.path or self.path.endswith("marks") else []
        statuses += [413, 415] if self.method in ("POST", "PUT", "PATCH") else []
        return super()._get_response_bodies(direction) | {
            str(status): self._get_response_for_code(OpenApiResponse(ErrorSerializer, ERRORS[status][1]), str(status))
            for status in sorted(statuses)
        }


def exact_objects(result: dict, generator: object, request: object, public: bool) -> dict:
    """A request may hold no other field, and a response always holds all of its own."""
    for name, shape in result["components"]["schemas"].items():
        if name.endswith("Request"):
            shape["additionalProperties"] = False
        elif "properties" in shape:
            shape["required"] = list(shape["properties"])
    return result
