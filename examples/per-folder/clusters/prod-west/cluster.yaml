# yaml-language-server: $schema=../../../../schemas/included.schema.json
name: prod-west
purpose: prod
labels: {region: west}
project: payments
namespaces: [payments, ledger]
unset: [tls.ca] # its certificate is from a public authority
