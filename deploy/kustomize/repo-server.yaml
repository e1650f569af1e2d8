apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      containers:
        # Named only to stay first: `kubectl logs` and patches by index mean the first container.
        - name: argocd-repo-server
        - name: roster
          image: registry.example.test/roster:replace-me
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
