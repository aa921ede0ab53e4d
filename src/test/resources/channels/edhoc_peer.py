"""Registers, publishes and observes with aiocoap over EDHOC and OSCORE.

The arguments are the gateway's URI, its edhocCredential, the device's pk and its private key in hex.
"""

import asyncio
import base64
import hashlib
import json
import sys

import aiocoap
import cbor2
from aiocoap import Code
from aiocoap.edhoc import EdhocCredentials

LINK_FORMAT, SENML_JSON = 40, 110

origin = sys.argv[1]
gateway, public_key = (base64.urlsafe_b64decode(text + "==") for text in sys.argv[2:4])
identity = hashlib.sha256(public_key).digest()[:16]
topic = f"{origin}/ps/data/{identity.hex()}/temp"


async def connect(combined, style):
    context = await aiocoap.Context.create_client_context()
    context.client_credentials[origin + "/*"] = EdhocCredentials(
        suite=2,
        method=3,
        own_cred_style=style,
        own_cred={14: {8: {1: {**cbor2.loads(public_key), 2: identity}}}},
        private_key={1: 2, -1: 1, -4: bytes.fromhex(sys.argv[4])},
        peer_cred={14: cbor2.loads(gateway)},
        use_combined_edhoc=combined,
    )
    return context


async def send(context, method, uri, **options):
    message = aiocoap.Message(code=method, uri=uri, **options)
    return await context.request(message).response_raising


async def publish(context, record):
    payload = json.dumps([record]).encode()
    await send(context, Code.PUT, topic, content_format=SENML_JSON, payload=payload)


async def main():
    # By value first, since the gateway knows a kid only once its key has been proven.
    for style in "by-value", "by-key-id":
        for combined in True, False:
            context = await connect(combined, style)
            await send(
                context,
                Code.POST,
                origin + "/rd",
                content_format=LINK_FORMAT,
                payload=b"</temp>",
            )
            await publish(context, {"v": 1})
            print(f"{'combined' if combined else 'sequential'}, {style}")

    await publish(context, {"vs": "x" * 3000})
    assert b"x" * 3000 in (await send(context, Code.GET, topic)).payload
    print("blocks")

    request = context.request(aiocoap.Message(code=Code.GET, uri=topic, observe=0))
    await request.response_raising
    notifications = aiter(request.observation)
    await publish(context, {"v": 2})
    assert json.loads((await anext(notifications)).payload)[0]["v"] == 2
    print("observed")


asyncio.run(asyncio.wait_for(main(), 60))
