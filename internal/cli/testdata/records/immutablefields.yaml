# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:9fa4ec0fbe1a1dff65750933da4fdadb5dfa682e2d6befb2c6f360d04a4e37fa
roster: fleet
steps:
- files:
    fleet/roster.yaml: |
      repository: {url: "https://git.example.test/fleet", revision: main}
      roots: [../root/*.yaml]
      argocdVersion: "3.4.3"
      purposes: []
    root/project.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: AppProject
      metadata: {name: default, namespace: argocd}
      spec:
        sourceRepos: ["*"]
        destinations: [{server: "*", namespace: "*"}]
        clusterResourceWhitelist: [{group: "*", kind: "*"}]
    root/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: edits-shop, namespace: argocd, labels: {trial: edits}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "edits"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    shop/README.md: |
      This is not a manifest.
    shop/resources.yaml: |
      ---
      {kind: Deployment, metadata: {name: edit00}, apiVersion: apps/v1, spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}}
      ---
      {kind: Deployment, metadata: {name: edit01}, apiVersion: apps/v1, spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}}
      ---
      {kind: DaemonSet, metadata: {name: edit02}, apiVersion: apps/v1, spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}}
      ---
      {kind: ReplicaSet, metadata: {name: edit03}, apiVersion: apps/v1, spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}}
      ---
      {kind: StatefulSet, metadata: {name: edit04}, apiVersion: apps/v1, spec: {serviceName: db, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]}}
      ---
      {kind: StatefulSet, metadata: {name: edit05}, apiVersion: apps/v1, spec: {serviceName: db, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]}}
      ---
      {kind: StatefulSet, metadata: {name: edit06}, apiVersion: apps/v1, spec: {serviceName: db, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]}}
      ---
      {kind: StatefulSet, metadata: {name: edit07}, apiVersion: apps/v1, spec: {serviceName: db, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]}}
      ---
      {kind: StatefulSet, metadata: {name: edit08}, apiVersion: apps/v1, spec: {serviceName: db, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]}}
      ---
      {kind: StatefulSet, metadata: {name: edit09}, apiVersion: apps/v1, spec: {serviceName: db, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]}}
      ---
      {kind: StatefulSet, metadata: {name: edit10}, apiVersion: apps/v1, spec: {serviceName: db, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]}}
      ---
      {kind: Job, metadata: {name: edit11}, apiVersion: batch/v1, spec: {completions: 1, template: {spec: {restartPolicy: Never, containers: [{name: main, image: shop}]}}}}
      ---
      {kind: Job, metadata: {name: edit12}, apiVersion: batch/v1, spec: {completions: 1, template: {spec: {restartPolicy: Never, containers: [{name: main, image: shop}]}}}}
      ---
      {kind: Job, metadata: {name: edit13}, apiVersion: batch/v1, spec: {completions: 1, template: {spec: {restartPolicy: Never, containers: [{name: main, image: shop}]}}}}
      ---
      {kind: Service, metadata: {name: edit14}, apiVersion: v1, spec: {type: ClusterIP, ports: [{port: 80}]}}
      ---
      {kind: Service, metadata: {name: edit15}, apiVersion: v1, spec: {type: ClusterIP, ports: [{port: 80}]}}
      ---
      {kind: PersistentVolumeClaim, metadata: {name: edit16}, apiVersion: v1, spec: {storageClassName: grows, volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
      ---
      {kind: PersistentVolumeClaim, metadata: {name: edit17}, apiVersion: v1, spec: {storageClassName: grows, volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
      ---
      {kind: PersistentVolumeClaim, metadata: {name: edit18}, apiVersion: v1, spec: {storageClassName: grows, volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
      ---
      {kind: PersistentVolumeClaim, metadata: {name: edit19}, apiVersion: v1, spec: {storageClassName: grows, volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
      ---
      {kind: PersistentVolumeClaim, metadata: {name: edit20}, apiVersion: v1, spec: {storageClassName: grows, volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
      ---
      {kind: PersistentVolumeClaim, metadata: {name: edit21}, apiVersion: v1, spec: {storageClassName: grows, volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
      ---
      {kind: PersistentVolumeClaim, metadata: {name: edit22}, apiVersion: v1, spec: {storageClassName: grows, volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
      ---
      {kind: PersistentVolumeClaim, metadata: {name: edit23}, apiVersion: v1, spec: {storageClassName: grows, volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
      ---
      {kind: PersistentVolume, metadata: {name: edit24}, apiVersion: v1, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteMany], nfs: {server: nfs.test, path: /one}}}
      ---
      {kind: PersistentVolume, metadata: {name: edit25}, apiVersion: v1, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteMany], nfs: {server: nfs.test, path: /one}}}
      ---
      {kind: PersistentVolume, metadata: {name: edit26}, apiVersion: v1, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteMany], nfs: {server: nfs.test, path: /one}}}
      ---
      {kind: Service, metadata: {name: edit27}, apiVersion: v1, spec: {type: ClusterIP, ports: [{port: 80}]}}
      ---
      {kind: Secret, metadata: {name: edit28}, apiVersion: v1, stringData: {username: a}}
      ---
      {kind: Secret, metadata: {name: edit29}, apiVersion: v1, stringData: {username: a}}
      ---
      {kind: ConfigMap, metadata: {name: edit30}, apiVersion: v1, immutable: true, data: {a: b}}
      ---
      {kind: ConfigMap, metadata: {name: edit31}, apiVersion: v1, immutable: true, data: {a: b}}
      ---
      {kind: StorageClass, metadata: {name: edit32}, apiVersion: storage.k8s.io/v1, provisioner: disk.test, parameters: {type: ssd}}
      ---
      {kind: StorageClass, metadata: {name: edit33}, apiVersion: storage.k8s.io/v1, provisioner: disk.test, parameters: {type: ssd}}
      ---
      {kind: StorageClass, metadata: {name: edit34}, apiVersion: storage.k8s.io/v1, provisioner: disk.test, parameters: {type: ssd}}
      ---
      {kind: StorageClass, metadata: {name: edit35}, apiVersion: storage.k8s.io/v1, provisioner: disk.test, parameters: {type: ssd}}
      ---
      {kind: StorageClass, metadata: {name: edit36}, apiVersion: storage.k8s.io/v1, provisioner: disk.test, parameters: {type: ssd}}
      ---
      {kind: PriorityClass, metadata: {name: edit37}, apiVersion: scheduling.k8s.io/v1, value: 10}
      ---
      {kind: PriorityClass, metadata: {name: edit38}, apiVersion: scheduling.k8s.io/v1, value: 10}
      ---
      {kind: IngressClass, metadata: {name: edit39}, apiVersion: networking.k8s.io/v1, spec: {controller: ingress.test/one}}
      ---
      {kind: RuntimeClass, metadata: {name: edit40}, apiVersion: node.k8s.io/v1, handler: runc}
      ---
      {kind: CustomResourceDefinition, metadata: {name: gadgets.edit41.test}, apiVersion: apiextensions.k8s.io/v1, spec: {group: edit41.test, scope: Namespaced, names: {kind: Gadget, plural: gadgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
- accepted:
  - edit01
  - edit07
  - edit08
  - edit10
  - edit13
  - edit15
  - edit22
  - edit25
  - edit26
  - edit27
  - edit29
  - edit36
  files:
    shop/resources.yaml: |
      ---
      {kind: Deployment, metadata: {name: edit00}, apiVersion: apps/v1, spec: {selector: {matchLabels: {app: store}}, template: {metadata: {labels: {app: store}}, spec: {containers: [{name: main, image: shop}]}}}}
      ---
      {kind: Deployment, metadata: {name: edit01}, apiVersion: apps/v1, spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: store}]}}}}
      ---
      {kind: DaemonSet, metadata: {name: edit02}, apiVersion: apps/v1, spec: {selector: {matchLabels: {app: store}}, template: {metadata: {labels: {app: store}}, spec: {containers: [{name: main, image: shop}]}}}}
      ---
      {kind: ReplicaSet, metadata: {name: edit03}, apiVersion: apps/v1, spec: {selector: {matchLabels: {app: store}}, template: {metadata: {labels: {app: store}}, spec: {containers: [{name: main, image: shop}]}}}}
      ---
      {kind: StatefulSet, metadata: {name: edit04}, apiVersion: apps/v1, spec: {serviceName: db, selector: {matchLabels: {app: store}}, template: {metadata: {labels: {app: store}}, spec: {containers: [{name: main, image: shop}]}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]}}
      ---
      {kind: StatefulSet, metadata: {name: edit05}, apiVersion: apps/v1, spec: {serviceName: other, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]}}
      ---
      {kind: StatefulSet, metadata: {name: edit06}, apiVersion: apps/v1, spec: {serviceName: db, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}}}]}}
      ---
      {kind: StatefulSet, metadata: {name: edit07}, apiVersion: apps/v1, spec: {serviceName: db, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2048Mi}}}}]}}
      ---
      {kind: StatefulSet, metadata: {name: edit08}, apiVersion: apps/v1, spec: {serviceName: db, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {volumeMode: Filesystem, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]}}
      ---
      {kind: StatefulSet, metadata: {name: edit09}, apiVersion: apps/v1, spec: {podManagementPolicy: Parallel, serviceName: db, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]}}
      ---
      {kind: StatefulSet, metadata: {name: edit10}, apiVersion: apps/v1, spec: {podManagementPolicy: OrderedReady, replicas: 3, serviceName: db, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]}}
      ---
      {kind: Job, metadata: {name: edit11}, apiVersion: batch/v1, spec: {completions: 1, template: {spec: {restartPolicy: Never, containers: [{name: main, image: store}]}}}}
      ---
      {kind: Job, metadata: {name: edit12}, apiVersion: batch/v1, spec: {completionMode: Indexed, completions: 1, template: {spec: {restartPolicy: Never, containers: [{name: main, image: shop}]}}}}
      ---
      {kind: Job, metadata: {name: edit13}, apiVersion: batch/v1, spec: {parallelism: 2, completions: 1, template: {spec: {restartPolicy: Never, containers: [{name: main, image: shop}]}}}}
      ---
      {kind: Service, metadata: {name: edit14}, apiVersion: v1, spec: {clusterIP: None, ports: [{port: 80}]}}
      ---
      {kind: Service, metadata: {name: edit15}, apiVersion: v1, spec: {type: ClusterIP, ports: [{port: 81}]}}
      ---
      {kind: PersistentVolumeClaim, metadata: {name: edit16}, apiVersion: v1, spec: {storageClassName: grows, volumeName: disk, accessModes: [ReadWriteMany], resources: {requests: {storage: 2Gi}}}}
      ---
      {kind: PersistentVolumeClaim, metadata: {name: edit17}, apiVersion: v1, spec: {storageClassName: grows, volumeName: disk, selector: {matchLabels: {a: b}}, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
      ---
      {kind: PersistentVolumeClaim, metadata: {name: edit18}, apiVersion: v1, spec: {storageClassName: grows, volumeName: disk, volumeMode: Block, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
      ---
      {kind: PersistentVolumeClaim, metadata: {name: edit19}, apiVersion: v1, spec: {storageClassName: other, volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
      ---
      {kind: PersistentVolumeClaim, metadata: {name: edit20}, apiVersion: v1, spec: {storageClassName: grows, volumeName: other, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
      ---
      {kind: PersistentVolumeClaim, metadata: {name: edit21}, apiVersion: v1, spec: {storageClassName: grows, volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
      ---
      {kind: PersistentVolumeClaim, metadata: {name: edit22}, apiVersion: v1, spec: {storageClassName: grows, volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}}}
      ---
      {kind: PersistentVolumeClaim, metadata: {name: edit23}, apiVersion: v1, spec: {volumeName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
      ---
      {kind: PersistentVolume, metadata: {name: edit24}, apiVersion: v1, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteMany], nfs: {server: nfs.test, path: /two}}}
      ---
      {kind: PersistentVolume, metadata: {name: edit25}, apiVersion: v1, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteMany], nfs: {server: nfs.test, path: /one, readOnly: false}}}
      ---
      {kind: PersistentVolume, metadata: {name: edit26}, apiVersion: v1, spec: {capacity: {storage: 2Gi}, accessModes: [ReadWriteMany], nfs: {server: nfs.test, path: /one}}}
      ---
      {kind: Service, metadata: {name: edit27}, apiVersion: v1, spec: {type: LoadBalancer, loadBalancerClass: lb.test/one, ports: [{port: 80}]}}
      ---
      {kind: Secret, metadata: {name: edit28}, apiVersion: v1, type: kubernetes.io/basic-auth, stringData: {username: a}}
      ---
      {kind: Secret, metadata: {name: edit29}, apiVersion: v1, type: Opaque, immutable: true, stringData: {username: a}}
      ---
      {kind: ConfigMap, metadata: {name: edit30}, apiVersion: v1, immutable: true, data: {a: c}}
      ---
      {kind: ConfigMap, metadata: {name: edit31}, apiVersion: v1, immutable: false, data: {a: b}}
      ---
      {kind: StorageClass, metadata: {name: edit32}, apiVersion: storage.k8s.io/v1, provisioner: other.test, parameters: {type: ssd}}
      ---
      {kind: StorageClass, metadata: {name: edit33}, apiVersion: storage.k8s.io/v1, provisioner: disk.test, parameters: {type: hdd}}
      ---
      {kind: StorageClass, metadata: {name: edit34}, apiVersion: storage.k8s.io/v1, provisioner: disk.test, reclaimPolicy: Retain, parameters: {type: ssd}}
      ---
      {kind: StorageClass, metadata: {name: edit35}, apiVersion: storage.k8s.io/v1, provisioner: disk.test, volumeBindingMode: WaitForFirstConsumer, parameters: {type: ssd}}
      ---
      {kind: StorageClass, metadata: {name: edit36}, apiVersion: storage.k8s.io/v1, provisioner: disk.test, reclaimPolicy: Delete, allowVolumeExpansion: true, parameters: {type: ssd}}
      ---
      {kind: PriorityClass, metadata: {name: edit37}, apiVersion: scheduling.k8s.io/v1, value: 20}
      ---
      {kind: PriorityClass, metadata: {name: edit38}, apiVersion: scheduling.k8s.io/v1, preemptionPolicy: Never, value: 10}
      ---
      {kind: IngressClass, metadata: {name: edit39}, apiVersion: networking.k8s.io/v1, spec: {controller: ingress.test/two}}
      ---
      {kind: RuntimeClass, metadata: {name: edit40}, apiVersion: node.k8s.io/v1, handler: kata}
      ---
      {kind: CustomResourceDefinition, metadata: {name: gadgets.edit41.test}, apiVersion: apiextensions.k8s.io/v1, spec: {group: edit41.test, scope: Cluster, names: {kind: Gadget, plural: gadgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
  refused:
  - edit00
  - edit02
  - edit03
  - edit04
  - edit05
  - edit06
  - edit09
  - edit11
  - edit12
  - edit14
  - edit16
  - edit17
  - edit18
  - edit19
  - edit20
  - edit21
  - edit23
  - edit24
  - edit28
  - edit30
  - edit31
  - edit32
  - edit33
  - edit34
  - edit35
  - edit37
  - edit38
  - edit39
  - edit40
  - gadgets.edit41.test
