"""Code of a user, for mypy --strict. Each `type: ignore` fails if its line has no error."""

from typing import assert_type

from reprise_client import AsyncClient, Client, schema, verify_webhook


def blocking(client: Client) -> None:
    assert_type(client.submit(b"")["scores"], list[int | str] | None)
    assert_type(next(client.runs(verdict="verified")), schema.Summary)
    client.open_run(players=["ann"], custody="ticket")  # type: ignore[arg-type]
    client.ban("ann")  # type: ignore[call-arg]
    client.get_run("3fa9")["score"]  # type: ignore[typeddict-item]


async def awaiting(client: AsyncClient) -> None:
    assert_type(await client.with_token("").get_run("3fa9"), schema.Described)
    async for flag in client.flags():
        assert_type(flag, schema.Flag)


def receiving(body: bytes, headers: dict[str, str]) -> None:
    event = verify_webhook(body, headers, "")
    if event["type"] == "run.ended":
        assert_type(event["data"]["players"], list[str])
