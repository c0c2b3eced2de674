"""A program with a token. Whatever it is told must be what the schema promises."""

import json
from functools import cache

import jsonschema_rs
from django.test import Client

from gradebook.api.models import Token


class Caller:
    def __init__(self, teacher):
        self.teacher = teacher
        self.client = Client(headers={"Authorization": f"Bearer {Token.issue(teacher, 'Tests')}"})

    def send(self, method, address, body=None, status=200):
        """The reply's JSON, or else its bytes."""
        raw = body if isinstance(body, bytes) else "" if body is None else json.dumps(body)
        return checked(self.client.generic(method, _path(address), raw, "application/json"), status)

    def get(self, address, status=200):
        return self.send("GET", address, status=status)

    def all(self, address):
        page = self.get(address)
        return page["results"] + (self.all(page["next"]) if page["next"] else [])

    def post(self, address, body=None, status=201):
        return self.send("POST", address, body, status)

    def patch(self, address, body, status=200):
        return self.send("PATCH", address, body, status)

    def delete(self, address, status=204):
        return self.send("DELETE", address, status=status)

    def form(self, address, fields, status):
        return checked(self.client.post(_path(address), fields), status)


def _path(address):
    return address if address.startswith("http") else f"/api/v1/{address}"


def checked(response, status):
    content = response.getvalue()
    assert response.status_code == status, content[:500]
    if response.get("Content-Type") != "application/json":
        assert status < 400
        return content
    body, route = json.loads(content), response.resolver_match.route
    path = "/" + route.replace("<int:pk>", "{id}").replace("<uuid:batch>", "{batch}")
    operation = _schema()["paths"].get(path, {}).get(response.request["REQUEST_METHOD"].lower())
    promised = {"$ref": "#/components/schemas/Error"}
    if operation:
        promised = operation["responses"][str(status)]["content"]["application/json"]["schema"]
    _validator(json.dumps(promised)).validate(body)
    return body


@cache
def _schema():
    def with_null(shape):
        """OpenAPI 3.0's word for it, as JSON Schema has it."""
        return {"anyOf": [shape, {"type": "null"}]} if shape.get("nullable") else shape

    return json.loads(Client().get("/api/v1/openapi.json").content, object_hook=with_null)


@cache
def _validator(promised):
    return jsonschema_rs.Draft7Validator({"allOf": [json.loads(promised)], "components": _schema()["components"]})


def problems(reply):
    """An error's messages, by field."""
    return {each["field"]: each["message"] for each in reply["problems"]}
