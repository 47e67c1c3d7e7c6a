"""Checks requests and replies against XenForo's published OpenAPI description, which is kept outside the project.

The description lets unknown fields and parameters through, so its objects are closed here before they are used.
"""

import json
import os
import re
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl

FORM = "application/x-www-form-urlencoded"


class Mismatch(AssertionError):
    pass


def check_call(request, status=None, reply=None):
    """A prepared request and its reply. There is none to check where a test injected a fault."""
    path, query = re.search(r"[/?]api(/[^?&]*)[?&]?(.*)", request.url).groups()
    if not request.headers.get(_spec()["components"]["securitySchemes"]["XF-Api-Key"]["name"]):
        raise Mismatch("no key was sent")
    if request.body and request.headers["Content-Type"] != FORM:
        raise Mismatch("the body is not a form")
    check_request(request.method, path, query, request.body or "")
    if status is not None:
        check_reply(request.method, path, status, reply)


def check_request(method, path, query="", body=""):
    item, operation = _operation(method, path)
    parameters = [_resolve(each) for each in item.get("parameters", []) + operation.get("parameters", [])]
    in_query = [each for each in parameters if each["in"] == "query"]
    schema = {
        "properties": {each["name"]: each["schema"] for each in in_query},
        "required": [each["name"] for each in in_query if each.get("required")],
    }
    _check_form(query, schema)
    _check_form(body, operation["requestBody"]["content"][FORM]["schema"] if method == "POST" else {"properties": {}})


def check_reply(method, path, status, data):
    answers = _operation(method, path)[1]["responses"]
    answer = _resolve(answers.get(str(status), answers["default"]))
    if path == "/index/" and "key" in data:  # the description writes this object's fields flat
        data = {**data, **{f"key[{name}]": value for name, value in data["key"].items()}}
        del data["key"]
    _validate(_without_quirks(data), answer["content"]["application/json"]["schema"])


def check_entity(name, data):
    _validate(_without_quirks(data), {"$ref": f"#/components/schemas/{name}"})


def fields_of(entity):
    return set(_spec()["components"]["schemas"][entity]["properties"])


@cache
def _spec():
    path = Path(os.environ["SHARED_FILES"]) / "forums" / "xenforo-openapi.json"
    return json.loads(path.read_text(encoding="utf-8"), object_hook=_closed)


def _closed(node):
    return {"additionalProperties": False, **node} if node.get("type") == "object" and "properties" in node else node


def _resolve(node):
    if "$ref" not in node:
        return node
    _, _, group, name = node["$ref"].split("/")
    return _spec()["components"][group][name]


def _operation(method, path):
    item = _spec()["paths"].get(re.sub(r"(?<=/)\d+(?=/)", "{id}", path), {})
    if method.lower() not in item:
        raise Mismatch(f"the API has no {method} {path}")
    return item, item[method.lower()]


def _check_form(text, schema):
    fields = {}
    for wire_name, value in parse_qsl(text, keep_blank_values=True):
        name = wire_name.removesuffix("[]")
        field = schema["properties"].get(name, {})
        if wire_name != name:  # PHP needs the brackets, which the description leaves out
            fields.setdefault(name, []).append(_typed(value, field.get("items", {})))
        else:
            fields[name] = _typed(value, field)
    _validate(fields, {**schema, "additionalProperties": False})


def _typed(value, schema):
    if schema.get("type") == "boolean":
        return {"1": True, "0": False}.get(value, value)  # PHP takes "false" for true
    return int(value) if schema.get("type") == "integer" and value.isdigit() else value


def _without_quirks(data):
    """Drops the two things that XenForo sends and its description forbids."""
    if isinstance(data, list):
        return [_without_quirks(each) for each in data]
    if isinstance(data, dict):
        quirks = [("params", []), ("User", None)]
        return {name: _without_quirks(value) for name, value in data.items() if (name, value) not in quirks}
    return data


def _validate(data, schema):
    from jsonschema import Draft202012Validator

    validator = Draft202012Validator({**schema, "components": {"schemas": _spec()["components"]["schemas"]}})
    for error in validator.iter_errors(data):
        raise Mismatch(f"{error.json_path}: {error.message}")
