# yaml-language-server: $schema=../../../../schemas/included.schema.json
name: stage-east
purpose: stage
labels: {region: east}
