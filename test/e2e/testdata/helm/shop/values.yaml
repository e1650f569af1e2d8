global: {region: nowhere}
tags: {extras: false}
sessions: {enabled: true, size: 2}
pages: {enabled: false}
replicas: 1
large: 10000000
limits: {cpu: 1, memory: 1Gi}
ports: [80, 443]
banner: "{{ .Release.Name }} in {{ .Values.global.region }}"
