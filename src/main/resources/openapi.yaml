# Every route has an entry here; OpenApiTest fails otherwise, and tries each entry's token rules and bodies.
# ApiDocument adds the answers 401, 403, 413 and default. A change needs an admin; "x-role: admin" marks a GET that does.
# A change's summary is its name in the audit log.
openapi: 3.0.3
info:
  title: Roost
  version: "1"
  description: >
    Press Authorize and give a token: the one in the data folder's `admin-token`, or one from `roost token create`.
    Errors are RFC 9457 problem documents. Answers may gain members. In an identity, letter case, spaces, `-` and `:` are ignored.
servers: [{url: .}]
security: [{token: []}]
tags: [{name: Devices}, {name: Kits}, {name: Provisioning}, {name: Readings}, {name: Commands}, {name: Channels}, {name: Operations}]

paths:
  /api/v1/fleet:
    get:
      operationId: countDevices
      tags: [Devices]
      summary: Count the devices in each state
      responses:
        200: {description: The silent ones are among the active, content: {application/json: {schema: {$ref: "#/components/schemas/Fleet"}}}}
  /api/v1/devices:
    get:
      operationId: listDevices
      tags: [Devices]
      summary: List or search devices
      parameters:
        - {name: state, in: query, schema: {type: string, enum: [pending, authorized, active, silent, revoked]}}
        - {name: q, in: query, description: "Part of a name, location or identity", schema: {type: string}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
      responses:
        200: {description: By identity, content: {application/json: {schema: {$ref: "#/components/schemas/Devices"}}}}
    post:
      operationId: authorizeDevice
      tags: [Devices]
      summary: Authorize a device
      description: Also a pending or revoked one. Members that are left out stay as they were.
      parameters: [$ref: "#/components/parameters/keepRevoked"]
      requestBody: {$ref: "#/components/requestBodies/Admission"}
      responses:
        200: {$ref: "#/components/responses/Device"}
        201: {$ref: "#/components/responses/Device"}
  /api/v1/devices/{identity}:
    parameters: [$ref: "#/components/parameters/identity"]
    get:
      operationId: showDevice
      tags: [Devices]
      summary: Show a device
      responses: {200: {$ref: "#/components/responses/Device"}}
    patch:
      operationId: describeDevice
      tags: [Devices]
      summary: Rename or relocate a device
      description: An empty string clears a member. A pending device gets 409.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {name: {$ref: "#/components/schemas/Line"}, location: {$ref: "#/components/schemas/Line"}, signaturesRequired: {type: boolean}}
            example: {location: Barn}
      responses: {200: {$ref: "#/components/responses/Device"}}
    delete:
      operationId: deleteDevice
      tags: [Devices]
      summary: Delete a device
      description: With its readings and commands. Its counter stays, so that nothing recorded works again.
      responses: {200: {$ref: "#/components/responses/Removed"}}
  /api/v1/devices/{identity}/revoke:
    parameters: [$ref: "#/components/parameters/identity"]
    post:
      operationId: revokeDevice
      tags: [Devices]
      summary: Revoke a device
      description: Its history stays.
      responses: {200: {$ref: "#/components/responses/Device"}}
  /api/v1/devices/{identity}/replace:
    parameters: [$ref: "#/components/parameters/identity"]
    post:
      operationId: replaceDevice
      tags: [Devices]
      summary: Replace a device
      description: Authorizes a new identity with this device's name and location, revokes this one, and shows the new one.
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, additionalProperties: false, required: [identity], properties: {identity: {type: string}}}
            example: {identity: a3adabaad93b5f387a17d8c006c09ad9}
      responses: {200: {$ref: "#/components/responses/Device"}}
  /api/v1/directory/{kind}:
    get:
      operationId: lookUp
      tags: [Devices]
      summary: Look up resources or endpoints in the directory
      parameters:
        - {name: kind, in: path, required: true, schema: {type: string, enum: [res, ep]}, example: res}
        - {name: filter, in: query, description: "RFC 9176's filters, joined by &", schema: {type: string}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
      responses:
        200: {description: Sensors' topics are paths, content: {application/json: {schema: {$ref: "#/components/schemas/Links"}}}}

  /api/v1/kits:
    get:
      operationId: listKits
      tags: [Kits]
      summary: List kits
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/after"]
      responses:
        200: {description: By identity, content: {application/json: {schema: {$ref: "#/components/schemas/Kits"}}}}
    post:
      operationId: authorizeKit
      tags: [Kits]
      summary: Authorize a kit
      description: Also a revoked one. Members without a location of their own take the kit's.
      parameters: [$ref: "#/components/parameters/keepRevoked"]
      requestBody: {$ref: "#/components/requestBodies/Admission"}
      responses:
        200: {$ref: "#/components/responses/Kit"}
        201: {$ref: "#/components/responses/Kit"}
  /api/v1/kits/{identity}:
    parameters: [$ref: "#/components/parameters/identity"]
    get:
      operationId: showKit
      tags: [Kits]
      summary: Show a kit
      responses: {200: {$ref: "#/components/responses/Kit"}}
  /api/v1/kits/{identity}/revoke:
    parameters: [$ref: "#/components/parameters/identity"]
    post:
      operationId: revokeKit
      tags: [Kits]
      summary: Revoke a kit
      description: With its members, registered or not.
      responses: {200: {$ref: "#/components/responses/Kit"}}

  /api/v1/devices/import:
    post:
      operationId: importDevices
      tags: [Provisioning]
      summary: Import devices
      description: Every row or, with 400 naming the row and the cause, none. It never lifts a revocation.
      parameters: [{name: dryRun, in: query, description: Change nothing, schema: {type: boolean}}]
      requestBody:
        required: true
        content:
          text/csv:
            schema: {type: string}
            example: "identity,name,location\nd83e4e5aa1cb5126b9cff0b3c00d1f3a,Cold store,Barn\n"
      responses:
        200: {description: What changed or would, content: {application/json: {schema: {$ref: "#/components/schemas/Import"}}}}
  /api/v1/devices/export:
    get:
      operationId: exportDevices
      tags: [Provisioning]
      summary: Export the authorized and active devices
      responses: {200: {$ref: "#/components/responses/Csv"}}
  /api/v1/labels:
    get:
      operationId: makeLabels
      tags: [Provisioning]
      summary: Make QR labels for 1 to 100 identities
      parameters:
        - {name: devices, in: query, description: "Identities, with commas", schema: {type: string}, example: d83e4e5aa1cb5126b9cff0b3c00d1f3a}
        - {name: kits, in: query, description: "Identities, with commas", schema: {type: string}}
      responses:
        200: {description: Kits first, content: {application/json: {schema: {$ref: "#/components/schemas/Labels"}}}}
  /api/v1/pending/match:
    get:
      operationId: matchPending
      tags: [Provisioning]
      summary: Select a pending device by its last digits
      description: It admits nothing. Such digits can be forged, so show the answer's warning to a person. No match gets 404, and two get 409.
      parameters: [{name: digits, in: query, required: true, description: 6 to 32 hex digits, schema: {type: string}}]
      responses: {200: {$ref: "#/components/responses/Device"}}
  /api/v1/pending/{identity}:
    parameters: [$ref: "#/components/parameters/identity"]
    delete:
      operationId: dismissPending
      tags: [Provisioning]
      summary: Dismiss a pending device
      description: Until it tries again. To approve one, authorize it.
      responses: {200: {$ref: "#/components/responses/Removed"}}

  /api/v1/devices/{identity}/readings:
    parameters: [$ref: "#/components/parameters/identity"]
    get:
      operationId: listReadings
      tags: [Readings]
      summary: List a device's readings
      parameters:
        - $ref: "#/components/parameters/topic"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/order"
        - $ref: "#/components/parameters/signed"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
      responses:
        200: {description: A page ends early at about 4 MB, content: {application/json: {schema: {$ref: "#/components/schemas/Readings"}}}}
  /api/v1/devices/{identity}/readings.csv:
    parameters: [$ref: "#/components/parameters/identity"]
    get:
      operationId: exportReadings
      tags: [Readings]
      summary: Download a device's readings, a row for each record
      parameters:
        - $ref: "#/components/parameters/topic"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/order"
      responses: {200: {$ref: "#/components/responses/Csv"}}
  /api/v1/feed:
    get:
      operationId: followFeed
      tags: [Readings]
      summary: Follow accepted readings
      description: The answer never ends, so try it with `curl -N` and not here. It is 410 if retention has passed the id.
      parameters:
        - {name: Last-Event-ID, in: header, description: Go on after this id. It outranks after, schema: {type: string}}
        - {name: after, in: query, description: "An event's id, or oldest. With neither, the feed starts now", schema: {type: string}}
        - {name: identity, in: query, description: Only these devices, schema: {type: array, items: {type: string}}}
        - {name: topic, in: query, description: "Only these topics, as /temp or whole", schema: {type: array, items: {type: string}}}
        - $ref: "#/components/parameters/signed"
      responses:
        200: {description: Server-sent events whose data is a Reading, content: {text/event-stream: {schema: {type: string}}}}
  /api/v1/mqtt:
    get:
      operationId: showBridge
      tags: [Readings]
      summary: Show the MQTT bridge
      responses:
        200: {description: Only the state if it is off, content: {application/json: {schema: {$ref: "#/components/schemas/Bridge"}}}}

  /api/v1/devices/{identity}/commands:
    parameters: [$ref: "#/components/parameters/identity"]
    get:
      operationId: listCommands
      tags: [Commands]
      summary: List a device's commands
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/after"]
      responses:
        200: {description: Newest first, content: {application/json: {schema: {$ref: "#/components/schemas/Commands"}}}}
    post:
      operationId: queueCommand
      tags: [Commands]
      summary: Queue a command
      description: For the device's next wake. A device that cannot take one gets 409.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [name]
              properties:
                name: {type: string}
                value: {description: "A number, a string or a boolean"}
                expiresIn: {$ref: "#/components/schemas/Lifetime"}
            example: {name: valve, value: 40, expiresIn: 1h}
      responses: {201: {$ref: "#/components/responses/Command"}}
  /api/v1/devices/{identity}/commands/{id}:
    parameters:
      - $ref: "#/components/parameters/identity"
      - {name: id, in: path, required: true, schema: {type: integer, format: int64}, example: 1798185600000}
    get:
      operationId: showCommand
      tags: [Commands]
      summary: Show a command and what became of it
      responses: {200: {$ref: "#/components/responses/Command"}}
    delete:
      operationId: cancelCommand
      tags: [Commands]
      summary: Cancel a command
      description: One that has been delivered gets 409.
      responses: {200: {$ref: "#/components/responses/Command"}}
  /api/v1/devices/{identity}/handover:
    parameters: [$ref: "#/components/parameters/identity"]
    post:
      operationId: handOver
      tags: [Commands]
      summary: Hand a device over
      description: Queues the command that makes the device trust another gateway.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [gatewayIdentity]
              properties:
                gatewayIdentity: {type: string}
                address: {type: string, description: The new gateway's CoAP address}
                expiresIn: {$ref: "#/components/schemas/Lifetime"}
            example: {gatewayIdentity: a3adabaad93b5f387a17d8c006c09ad9}
      responses: {201: {$ref: "#/components/responses/Command"}}

  /health:
    get:
      operationId: checkHealth
      tags: [Operations]
      summary: Check that every listener serves
      description: It is 503 from a failed write to the database until the next one succeeds.
      security: []
      responses:
        200: {description: Serving, content: {application/json: {schema: {type: object, properties: {status: {type: string}}}}}}
  /metrics:
    get:
      operationId: scrapeMetrics
      tags: [Operations]
      summary: Give the metrics
      responses:
        200: {description: Prometheus's text format, content: {text/plain: {schema: {type: string}}}}
  /api/v1/gateway:
    get:
      operationId: showGateway
      tags: [Operations]
      summary: Show the gateway's release and identities
      responses:
        200: {description: The gateway, content: {application/json: {schema: {$ref: "#/components/schemas/Gateway"}}}}
  /api/v1/session:
    get:
      operationId: showSession
      tags: [Operations]
      summary: Show the token that asks
      responses: {200: {$ref: "#/components/responses/Token"}}
  /api/v1/applications:
    get:
      operationId: listApplications
      tags: [Channels]
      summary: List the applications
      responses:
        200: {description: By identity, content: {application/json: {schema: {$ref: "#/components/schemas/Applications"}}}}
    post:
      operationId: authorizeApplication
      tags: [Channels]
      summary: Authorize an application
      description: Fields left out are kept. A new application may read, and may not own.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [identity]
              properties: {identity: {type: string}, name: {$ref: "#/components/schemas/Line"}, read: {type: boolean}, own: {type: boolean}}
            example: {identity: 5c1f0a7be2d94463a8b07c3e91d6f2a4, name: Dashboard, read: true}
      responses: {200: {$ref: "#/components/responses/Application"}, 201: {$ref: "#/components/responses/Application"}}
  /api/v1/applications/{identity}:
    parameters: [$ref: "#/components/parameters/identity"]
    delete:
      operationId: revokeApplication
      tags: [Channels]
      summary: Revoke an application
      description: Its sessions end, and its plain registrations and topics are deleted.
      responses: {200: {$ref: "#/components/responses/Application"}}
  /api/v1/pre-shared-keys/{identity}:
    parameters: [$ref: "#/components/parameters/identity"]
    post:
      operationId: makePreSharedKey
      tags: [Channels]
      summary: Make a pre-shared key
      description: For DTLS, of an authorized device or application, in place of any earlier one.
      responses: {201: {$ref: "#/components/responses/PreSharedKey"}}
    delete:
      operationId: withdrawPreSharedKey
      tags: [Channels]
      summary: Withdraw a pre-shared key
      responses: {200: {$ref: "#/components/responses/PreSharedKey"}}
  /api/v1/tokens:
    get:
      operationId: listTokens
      tags: [Operations]
      summary: List the named tokens
      x-role: admin
      responses:
        200: {description: By name, content: {application/json: {schema: {$ref: "#/components/schemas/Tokens"}}}}
    post:
      operationId: makeToken
      tags: [Operations]
      summary: Make a token
      description: Only this answer holds its secret.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [name, role]
              properties: {name: {type: string, maxLength: 60}, role: {$ref: "#/components/schemas/Role"}}
            example: {name: dashboard, role: read-only}
      responses: {201: {$ref: "#/components/responses/Token"}}
  /api/v1/tokens/{name}:
    delete:
      operationId: revokeToken
      tags: [Operations]
      summary: Revoke a token
      parameters: [{name: name, in: path, required: true, schema: {type: string}, example: dashboard}]
      responses: {200: {$ref: "#/components/responses/Token"}}
  /api/v1/audit:
    get:
      operationId: listChanges
      tags: [Operations]
      summary: List the changes that tokens made or tried
      x-role: admin
      parameters: [$ref: "#/components/parameters/limit", $ref: "#/components/parameters/after"]
      responses:
        200: {description: Newest first, content: {application/json: {schema: {$ref: "#/components/schemas/Changes"}}}}
  /api/v1/refusals:
    get:
      operationId: listRefusals
      tags: [Operations]
      summary: List the latest refused messages
      parameters:
        - {name: identity, in: query, description: Only those in this device's name, schema: {type: string}}
        - $ref: "#/components/parameters/limit"
      responses:
        200: {description: Newest first, content: {application/json: {schema: {$ref: "#/components/schemas/Refusals"}}}}
  /api/v1/backup:
    post:
      operationId: takeBackup
      tags: [Operations]
      summary: Take a backup
      description: It holds the gateway's private keys. While another is being taken, the answer is 409.
      responses:
        200: {description: For roost restore, content: {application/zip: {schema: {type: string, format: binary}}}}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}

  parameters:
    identity: {name: identity, in: path, required: true, schema: {type: string}, example: d83e4e5aa1cb5126b9cff0b3c00d1f3a}
    limit: {name: limit, in: query, description: More than 1000 is cut to that, schema: {type: integer, minimum: 1, default: 100}}
    after: {name: after, in: query, description: The next of an earlier page, schema: {type: string}}
    keepRevoked: {name: keepRevoked, in: query, description: Answer 409 rather than lift a revocation, schema: {type: boolean}}
    topic: {name: topic, in: query, description: "As /temp, or its whole path", schema: {type: string}}
    from: {name: from, in: query, description: "The earliest arrival: RFC 3339, a date in UTC, or a time ago such as 24h", schema: {type: string}}
    to: {name: to, in: query, description: The first arrival that is left out, schema: {type: string}}
    order: {name: order, in: query, description: Which come first, schema: {type: string, enum: [oldest, newest], default: oldest}}
    signed: {name: signed, in: query, description: Add the signed originals, schema: {type: boolean}}

  requestBodies:
    Admission:
      required: true
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [identity]
            properties: {identity: {type: string}, name: {$ref: "#/components/schemas/Line"}, location: {$ref: "#/components/schemas/Line"}}
          example: {identity: d83e4e5aa1cb5126b9cff0b3c00d1f3a, name: Cold store, location: Barn}

  responses:
    Application: {description: The application, content: {application/json: {schema: {$ref: "#/components/schemas/Application"}}}}
    PreSharedKey: {description: Whose key it is, content: {application/json: {schema: {$ref: "#/components/schemas/PreSharedKey"}}}}
    Device: {description: The device, content: {application/json: {schema: {$ref: "#/components/schemas/Device"}}}}
    Kit: {description: The kit, content: {application/json: {schema: {$ref: "#/components/schemas/Kit"}}}}
    Command: {description: The command, content: {application/json: {schema: {$ref: "#/components/schemas/Command"}}}}
    Token: {description: The token, content: {application/json: {schema: {$ref: "#/components/schemas/Token"}}}}
    Removed:
      description: It is gone
      content:
        application/json:
          schema: {type: object, properties: {identity: {type: string}, state: {type: string, enum: [deleted, dismissed]}}}
    Csv: {description: UTF-8 with commas and a header, content: {text/csv: {schema: {type: string}}}}
    Problem: {description: The detail names the cause, content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}}
    Unauthorized: {description: The token is missing or unknown, content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}}
    Forbidden: {description: The token is read-only, content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}}
    TooLarge: {description: The body is over 64 KiB or a file over 32 MiB, content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}}

  schemas:
    Line: {type: string, maxLength: 200, nullable: true}
    Time: {type: string, format: date-time}
    TimeOrNull: {type: string, format: date-time, nullable: true}
    Next: {type: string, nullable: true, description: Send it as after for the next page; null on the last}
    Lifetime: {type: string, default: 1d, description: "A number with s, m, h or d"}
    Role: {type: string, enum: [admin, read-only]}
    Problem:
      type: object
      properties: {type: {type: string}, title: {type: string}, status: {type: integer}, detail: {type: string}}
    Fleet:
      type: object
      properties: {pending: {type: integer}, authorized: {type: integer}, active: {type: integer}, revoked: {type: integer}, silent: {type: integer}}
    Device:
      type: object
      properties:
        identity: {type: string}
        state: {type: string, enum: [pending, authorized, active, revoked]}
        name: {$ref: "#/components/schemas/Line"}
        location: {$ref: "#/components/schemas/Line"}
        sequence: {type: integer, format: int64, description: The last accepted number}
        silent: {type: boolean, description: It has sent nothing for its lifetime}
        signaturesRequired: {type: boolean, description: It must sign even inside DTLS or OSCORE}
        lifetime: {type: integer, format: int64, nullable: true, description: Seconds}
        kit: {type: string, nullable: true}
        topics: {type: array, items: {type: string}}
        curve: {type: string, nullable: true}
        lastSeenAt: {$ref: "#/components/schemas/TimeOrNull"}
        lastRefusal:
          type: object
          nullable: true
          properties: {reason: {type: string}, explanation: {type: string}, at: {$ref: "#/components/schemas/Time"}}
        warning: {type: string, description: Only in a match by last digits}
    Devices:
      type: object
      properties: {items: {type: array, items: {$ref: "#/components/schemas/Device"}}, next: {$ref: "#/components/schemas/Next"}}
    Kit:
      type: object
      properties:
        identity: {type: string}
        state: {type: string, enum: [authorized, revoked]}
        name: {$ref: "#/components/schemas/Line"}
        location: {$ref: "#/components/schemas/Line"}
        members: {type: array, items: {type: string}, description: Known once the first has registered}
    Kits:
      type: object
      properties: {items: {type: array, items: {$ref: "#/components/schemas/Kit"}}, next: {$ref: "#/components/schemas/Next"}}
    Import:
      type: object
      properties:
        dryRun: {type: boolean}
        added: {type: integer}
        updated: {type: integer}
        unchanged: {type: integer}
        revoked: {type: array, items: {type: string}, description: Those that stay revoked}
        ignoredColumns: {type: array, items: {type: string}}
    Labels:
      type: object
      properties:
        items:
          type: array
          items:
            type: object
            properties:
              identity: {type: string}
              kit: {type: boolean}
              name: {$ref: "#/components/schemas/Line"}
              location: {$ref: "#/components/schemas/Line"}
              code: {type: string, description: The QR code's text}
              svg: {type: string}
    Links:
      type: object
      properties:
        items:
          type: array
          items:
            type: object
            properties:
              target: {type: string}
              attributes: {type: array, items: {type: object, properties: {name: {type: string}, value: {type: string, nullable: true}}}}
        next: {$ref: "#/components/schemas/Next"}
    Reading:
      type: object
      properties:
        identity: {type: string}
        topic: {type: string}
        protection: {type: string, enum: [signature, dtls, oscore]}
        sequence: {type: integer, format: int64, nullable: true, description: Null unless it is signed}
        receivedAt: {$ref: "#/components/schemas/Time"}
        records: {type: array, items: {type: object}, description: Resolved SenML (RFC 8428)}
        signed:
          type: object
          description: On request if it is signed. The texts are base64url
          properties: {contentFormat: {type: integer}, envelope: {type: string}, pk: {type: string}, pkOther: {type: string}}
    Readings:
      type: object
      properties: {items: {type: array, items: {$ref: "#/components/schemas/Reading"}}, next: {$ref: "#/components/schemas/Next"}}
    Bridge:
      type: object
      properties:
        state: {type: string, enum: [delivering, retrying, standby, "off"], description: On standby another gateway delivers}
        server: {type: string}
        problem: {type: string, nullable: true}
        waiting: {type: integer, format: int64}
        dropped: {type: integer, format: int64}
    Command:
      type: object
      properties:
        id: {type: integer, format: int64}
        name: {type: string}
        value: {nullable: true, description: "A number, a string or a boolean; in a handover, the new gateway's identity"}
        address: {type: string, nullable: true, description: Only in a handover}
        state: {type: string, enum: [queued, delivered, done, failed, expired, cancelled]}
        queuedAt: {$ref: "#/components/schemas/Time"}
        expiresAt: {$ref: "#/components/schemas/Time"}
        deliveredAt: {$ref: "#/components/schemas/TimeOrNull"}
        finishedAt: {$ref: "#/components/schemas/TimeOrNull"}
        result: {type: string, nullable: true}
    Commands:
      type: object
      properties: {items: {type: array, items: {$ref: "#/components/schemas/Command"}}, next: {$ref: "#/components/schemas/Next"}}
    Gateway:
      type: object
      properties:
        version: {type: string}
        identities: {type: object, properties: {Ed25519: {type: string}, P-256: {type: string}}}
        edhocCredential: {type: string, description: The CWT Claims Set for EDHOC's method 3 with suite 2 in base64url}
    Application:
      type: object
      properties:
        identity: {type: string}
        name: {$ref: "#/components/schemas/Line"}
        read: {type: boolean, description: It may read and look up under --close-reading}
        own: {type: boolean, description: It may make plain registrations and topics}
    Applications:
      type: object
      properties: {items: {type: array, items: {$ref: "#/components/schemas/Application"}}}
    PreSharedKey:
      type: object
      properties:
        identity: {type: string, description: Also the PSK identity}
        key: {type: string, description: The key is the bytes of this text. It is shown only once}
    Token:
      type: object
      properties:
        name: {type: string}
        role: {$ref: "#/components/schemas/Role"}
        createdAt: {$ref: "#/components/schemas/Time"}
        token: {type: string, description: "The secret, only when it is made"}
    Tokens:
      type: object
      properties: {items: {type: array, items: {$ref: "#/components/schemas/Token"}}}
    Changes:
      type: object
      properties:
        items:
          type: array
          items:
            type: object
            properties:
              at: {$ref: "#/components/schemas/Time"}
              token: {type: string, description: Its name}
              action: {type: string}
              subject: {type: string, nullable: true}
              status: {type: integer, nullable: true, description: The HTTP status; null if the gateway stopped first}
        next: {$ref: "#/components/schemas/Next"}
    Refusals:
      type: object
      properties:
        items:
          type: array
          items:
            type: object
            properties:
              at: {$ref: "#/components/schemas/Time"}
              identity: {type: string, nullable: true, description: The one that the message claimed}
              peer: {type: string}
              reason: {type: string}
              explanation: {type: string}
              count: {type: integer, format: int64}
