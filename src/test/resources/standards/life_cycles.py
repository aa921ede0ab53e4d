"""Takes a registration and a topic through their lives with aiocoap, at the gateway in argv[1]."""

import asyncio
import sys

import aiocoap
import cbor2
from aiocoap import Code, resource

LINK_FORMAT, CBOR, TOPIC = 40, 60, 606
NAME, DATA, RESOURCE_TYPE, TYPE, MAX_SUBSCRIBERS = 0, 1, 2, 4, 6


class Client:
    def __init__(self, context, origin):
        self.context = context
        self.origin = origin
        # aiocoap ends an observation that nobody refers to.
        self.observations = []

    def start(self, method, target, **options):
        message = aiocoap.Message(code=method, uri=self.origin + target, **options)
        return self.context.request(message)

    async def expect(self, code, method, target, **options):
        response = await self.start(method, target, **options).response
        assert response.code.dotted == code, (target, response.code, response.payload)
        return response

    async def read(self, target):
        return (await self.expect("2.05", Code.GET, target)).payload.decode()

    async def configure(self, code, method, target, properties):
        body = cbor2.dumps(properties)
        return await self.expect(
            code, method, target, payload=body, content_format=TOPIC
        )

    async def observe(self, target):
        request = self.start(Code.GET, target, observe=0)
        self.observations.append(request.observation)
        notifications = aiter(request.observation)
        first = await request.response
        assert first.opt.observe is not None
        return first, notifications


def location_of(response):
    return "/" + "/".join(response.opt.location_path)


async def directory(client):
    assert "</rd>" in await client.read("/.well-known/core?rt=core.rd*")
    lookup = "/rd-lookup/res?ep=aiocoap"
    first, notifications = await client.observe(lookup)
    assert first.payload == b""

    links = ",".join(f"</r{n}>;ct=0" for n in range(200))
    created = await client.expect(
        "2.01",
        Code.POST,
        "/rd?ep=aiocoap&base=coap://old",
        payload=links.encode(),
        content_format=LINK_FORMAT,
    )
    assert (await anext(notifications)).payload.decode() == links.replace(
        "</", "<coap://old/"
    )
    location = location_of(created)
    assert (await client.read("/rd-lookup/ep?ep=aiocoap")).startswith(f"<{location}>")

    await client.expect("2.04", Code.POST, location + "?base=coap://new")
    assert (await anext(notifications)).payload.decode() == links.replace(
        "</", "<coap://new/"
    )
    assert await client.read(lookup + "&count=1&page=7") == "<coap://new/r7>;ct=0"

    await client.expect("2.02", Code.DELETE, location)
    assert (await anext(notifications)).payload == b""
    await client.expect("4.04", Code.POST, location)
    print("directory done")


async def simple_registration(client):
    target = "/.well-known/rd?ep=simple"
    challenge = await client.expect("4.01", Code.POST, target)
    await client.expect("2.04", Code.POST, target, echo=challenge.opt.echo)
    assert (
        await client.read("/rd-lookup/res?ep=simple&href=coap://127.0.0.1:*")
    ).count("/own") == 100
    print("simple registration done")


async def topic(client):
    created = await client.configure(
        "2.01", Code.POST, "/ps", {NAME: "aiocoap", RESOURCE_TYPE: "core.ps.data"}
    )
    location, properties = location_of(created), cbor2.loads(created.payload)
    data = properties[DATA]
    assert f"<{data}>" in await client.read("/ps?rt=core.ps.data")
    found = await client.configure("2.05", Code.FETCH, "/ps", {NAME: "aiocoap"})
    assert found.payload.decode().startswith(f"<{location}>")

    await client.configure("2.04", Code.POST, location, properties | {TYPE: "heat"})
    await client.configure("2.04", Code.iPATCH, location, {MAX_SUBSCRIBERS: 5})
    keys = cbor2.dumps([TYPE, MAX_SUBSCRIBERS])
    part = await client.expect(
        "2.05", Code.FETCH, location, payload=keys, content_format=CBOR
    )
    assert cbor2.loads(part.payload) == {TYPE: "heat", MAX_SUBSCRIBERS: 5}

    await client.expect("4.04", Code.GET, data)
    await client.expect("2.01", Code.PUT, data, payload=b"1", content_format=0)
    first, notifications = await client.observe(data)
    assert first.payload == b"1"
    for value in (b"2", b"3" * 5000):
        await client.expect("2.04", Code.PUT, data, payload=value, content_format=0)
        assert (await anext(notifications)).payload == value

    # aiocoap shows the last notification only to someone who is already waiting.
    last = asyncio.create_task(anext(notifications))
    await client.expect("2.02", Code.DELETE, data)
    assert (await last).code == Code.NOT_FOUND
    await client.expect("2.02", Code.DELETE, location)
    await client.expect("4.04", Code.GET, location)
    print("topic done")


async def main(origin):
    site = resource.Site()
    site.add_resource(
        [".well-known", "core"],
        resource.WKCResource(site.get_resources_as_linkheader, impl_info=None),
    )
    for n in range(100):
        site.add_resource([f"own-resource-{n}"], resource.Resource())
    context = await aiocoap.Context.create_server_context(
        site, bind=("::ffff:127.0.0.1", 0), transports=["udp6"]
    )
    client = Client(context, origin)
    await directory(client)
    await simple_registration(client)
    await topic(client)
    await context.shutdown()


asyncio.run(asyncio.wait_for(main(sys.argv[1]), 40))
