# Adds the Roster sidecar to the argo-cd Helm chart; see docs/install.md.
# Helm replaces lists whole: if your values set either list under repoServer, join them in one file.
roster:
  image: registry.example.test/roster:replace-me # the one setting, as in --set roster.image=IMAGE

repoServer:
  extraContainers:
    - name: roster
      image: "{{ .Values.roster.image }}"
      command: [/var/run/argocd/argocd-cmp-server]
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
        seccompProfile: {type: RuntimeDefault}
      resources:
        requests: {cpu: 50m, memory: 128Mi}
      volumeMounts:
        - {name: var-files, mountPath: /var/run/argocd, readOnly: true}
        - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
        # Not the repo server's, which holds the clones of every repository.
        - {name: roster-tmp, mountPath: /tmp}
  volumes:
    - {name: roster-tmp, emptyDir: {}}
