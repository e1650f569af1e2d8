# yaml-language-server: $schema=../../../../schemas/included.schema.json
name: prod-east
purpose: prod
labels: {region: east}
annotations: {revision: v4.2.0}
shard: 1
