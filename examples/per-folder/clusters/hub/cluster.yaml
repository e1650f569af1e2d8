# yaml-language-server: $schema=../../../../schemas/included.schema.json
name: hub
purpose: platform
inCluster: true
