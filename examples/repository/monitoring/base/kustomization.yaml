resources: [agent.yaml]
