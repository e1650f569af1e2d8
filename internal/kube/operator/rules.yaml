# CloudNativePG
- group: postgresql.cnpg.io
  kind: Cluster
  path: spec.storage.size
  rule: only-grows
  unless:
    metadata.annotations."cnpg.io/validation": disabled
  effect: CloudNativePG's webhook refuses a smaller volume
  source: https://github.com/cloudnative-pg/cloudnative-pg/blob/main/internal/webhook/v1/cluster_webhook.go
- group: postgresql.cnpg.io
  kind: Cluster
  path: spec.storage.pvcTemplate.resources.requests.storage
  rule: only-grows
  when:
    spec.storage.size: ''
  unless:
    metadata.annotations."cnpg.io/validation": disabled
  effect: CloudNativePG's webhook refuses a smaller volume
  source: https://github.com/cloudnative-pg/cloudnative-pg/blob/main/internal/webhook/v1/cluster_webhook.go
- group: postgresql.cnpg.io
  kind: Cluster
  path: spec.walStorage.size
  rule: only-grows
  unless:
    metadata.annotations."cnpg.io/validation": disabled
  effect: CloudNativePG's webhook refuses a smaller WAL volume
  source: https://github.com/cloudnative-pg/cloudnative-pg/blob/main/internal/webhook/v1/cluster_webhook.go
- group: postgresql.cnpg.io
  kind: Cluster
  path: spec.tablespaces[name].storage.size
  rule: only-grows
  unless:
    metadata.annotations."cnpg.io/validation": disabled
  effect: CloudNativePG's webhook refuses a smaller tablespace volume
  source: https://github.com/cloudnative-pg/cloudnative-pg/blob/main/internal/webhook/v1/cluster_webhook.go
- group: postgresql.cnpg.io
  kind: Cluster
  path: spec.imageCatalogRef.major
  rule: only-grows
  unless:
    metadata.annotations."cnpg.io/validation": disabled
  effect: CloudNativePG's webhook refuses an older major version of PostgreSQL
  source: https://github.com/cloudnative-pg/cloudnative-pg/blob/main/internal/webhook/v1/cluster_webhook.go
- group: postgresql.cnpg.io
  kind: Cluster
  path: spec.postgresUID
  rule: immutable
  default: "26"
  unless:
    metadata.annotations."cnpg.io/validation": disabled
  effect: CloudNativePG's webhook refuses another user ID for postgres
  source: https://github.com/cloudnative-pg/cloudnative-pg/blob/main/internal/webhook/v1/cluster_webhook.go
- group: postgresql.cnpg.io
  kind: Cluster
  path: spec.postgresGID
  rule: immutable
  default: "26"
  unless:
    metadata.annotations."cnpg.io/validation": disabled
  effect: CloudNativePG's webhook refuses another group ID for postgres
  source: https://github.com/cloudnative-pg/cloudnative-pg/blob/main/internal/webhook/v1/cluster_webhook.go
- group: postgresql.cnpg.io
  kind: Cluster
  path: spec.managed.roles[name].ensure
  rule: value-deletes
  value: "absent"
  effect: CloudNativePG drops the role from PostgreSQL
  source: https://github.com/cloudnative-pg/cloudnative-pg/blob/main/internal/management/controller/roles/roles.go
- group: postgresql.cnpg.io
  kind: Database
  path: spec.ensure
  rule: value-deletes
  value: "absent"
  effect: CloudNativePG drops the database and all its data
  source: https://github.com/cloudnative-pg/cloudnative-pg/blob/main/docs/src/declarative_database_management.md
- group: postgresql.cnpg.io
  kind: Database
  path: spec.name
  rule: immutable
  effect: CloudNativePG's CRD refuses to rename a database
  source: https://github.com/cloudnative-pg/cloudnative-pg/blob/main/api/v1/database_types.go

# Crossplane
- group: apiextensions.crossplane.io
  kind: Composition
  path: spec.resources[name]
  rule: removal-deletes
  when:
    spec.mode: '(Resources)?'
  unless:
    spec.pipeline[].input.resources[name].name: '.+'
  effect: Crossplane deletes this composed resource from every composite that moves to the new revision
  source: https://github.com/crossplane/crossplane/blob/v1.20.0/internal/controller/apiextensions/composite/composition_pt.go
- group: apiextensions.crossplane.io
  kind: Composition
  path: spec.pipeline[].input.resources[name]
  rule: removal-deletes
  when:
    spec.pipeline[].input.resources[name].base.kind: '.+'
  effect: Crossplane deletes this composed resource from every composite that moves to the new revision
  source: https://github.com/crossplane/crossplane/blob/main/internal/controller/apiextensions/composite/composition_functions.go
- group: apiextensions.crossplane.io
  kind: Composition
  path: spec.compositeTypeRef
  rule: immutable
  effect: Crossplane's CRD refuses another composite kind or API version on a Composition
  source: https://github.com/crossplane/crossplane/blob/main/apis/apiextensions/v1/composition_types.go
- group: apiextensions.crossplane.io
  kind: CompositeResourceDefinition
  path: spec.group
  rule: immutable
  effect: Crossplane refuses to move a composite type to another API group
  source: https://github.com/crossplane/crossplane/blob/main/apis/apiextensions/v1/xrd_types.go
- group: apiextensions.crossplane.io
  kind: CompositeResourceDefinition
  path: spec.names.kind
  rule: immutable
  effect: Crossplane refuses to rename the composite kind
  source: https://github.com/crossplane/crossplane/blob/main/apis/apiextensions/v1/xrd_types.go
- group: apiextensions.crossplane.io
  kind: CompositeResourceDefinition
  path: spec.claimNames.kind
  rule: immutable
  effect: Crossplane refuses to rename the claim kind
  source: https://github.com/crossplane/crossplane/blob/main/apis/apiextensions/v1/xrd_types.go
- group: apiextensions.crossplane.io
  kind: CompositeResourceDefinition
  path: spec.scope
  rule: immutable
  effect: Crossplane refuses another scope for a composite type
  source: https://github.com/crossplane/crossplane/blob/main/apis/apiextensions/v1/xrd_types.go

# Cluster API
- group: infrastructure.cluster.x-k8s.io
  kind: AWSMachineTemplate
  path: spec.template.spec
  rule: immutable
  effect: the AWS provider's webhook refuses the edit, so the template needs a new name
  source: https://github.com/kubernetes-sigs/cluster-api-provider-aws/blob/main/webhooks/awsmachinetemplate_webhook.go
- group: infrastructure.cluster.x-k8s.io
  kind: AzureMachineTemplate
  path: spec.template.spec
  rule: immutable
  effect: the Azure provider's webhook refuses the edit, so the template needs a new name
  source: https://github.com/kubernetes-sigs/cluster-api-provider-azure/blob/main/internal/webhooks/azuremachinetemplate_webhook.go
- group: infrastructure.cluster.x-k8s.io
  kind: GCPMachineTemplate
  path: spec.template.spec
  rule: immutable
  effect: the GCP provider's webhook refuses the edit, so the template needs a new name
  source: https://github.com/kubernetes-sigs/cluster-api-provider-gcp/blob/main/webhooks/gcpmachinetemplate_webhook.go
- group: infrastructure.cluster.x-k8s.io
  kind: VSphereMachineTemplate
  path: spec.template.spec
  rule: immutable
  effect: the vSphere provider's webhook refuses the edit, so the template needs a new name
  source: https://github.com/kubernetes-sigs/cluster-api-provider-vsphere/blob/main/internal/webhooks/vspheremachinetemplate.go
- group: infrastructure.cluster.x-k8s.io
  kind: OpenStackMachineTemplate
  path: spec.template.spec
  rule: immutable
  effect: the OpenStack provider's webhook refuses the edit, so the template needs a new name
  source: https://github.com/kubernetes-sigs/cluster-api-provider-openstack/blob/main/pkg/webhooks/openstackmachinetemplate_webhook.go
- group: infrastructure.cluster.x-k8s.io
  kind: DockerMachineTemplate
  path: spec.template.spec
  rule: immutable
  effect: the Docker provider's webhook refuses the edit, so the template needs a new name
  source: https://github.com/kubernetes-sigs/cluster-api/blob/v1.11.0/test/infrastructure/docker/internal/webhooks/dockermachinetemplate_webhook.go
- group: infrastructure.cluster.x-k8s.io
  kind: HCloudMachineTemplate
  path: spec.template.spec
  rule: immutable
  effect: the Hetzner provider's webhook refuses the edit, so the template needs a new name
  source: https://github.com/syself/cluster-api-provider-hetzner/blob/main/pkg/webhook/v1beta1/hcloudmachinetemplate_webhook.go
- group: infrastructure.cluster.x-k8s.io
  kind: HetznerBareMetalMachineTemplate
  path: spec.template.spec
  rule: immutable
  effect: the Hetzner provider's webhook refuses the edit, so the template needs a new name
  source: https://github.com/syself/cluster-api-provider-hetzner/blob/main/pkg/webhook/v1beta1/hetznerbaremetalmachinetemplate_webhook.go

# Strimzi
- group: kafka.strimzi.io
  kind: KafkaNodePool
  path: spec.storage.type
  rule: immutable
  effect: Strimzi refuses another storage type and ignores every storage change made with it
  source: https://github.com/strimzi/strimzi-kafka-operator/blob/main/cluster-operator/src/main/java/io/strimzi/operator/cluster/model/StorageDiff.java
- group: kafka.strimzi.io
  kind: KafkaNodePool
  path: spec.storage.size
  rule: only-grows
  effect: Strimzi refuses a smaller volume and ignores every storage change made with it
  source: https://github.com/strimzi/strimzi-kafka-operator/blob/main/cluster-operator/src/main/java/io/strimzi/operator/cluster/model/StorageDiff.java
- group: kafka.strimzi.io
  kind: KafkaNodePool
  path: spec.storage.class
  rule: immutable
  effect: Strimzi refuses another storage class and ignores every storage change made with it
  source: https://github.com/strimzi/strimzi-kafka-operator/blob/main/cluster-operator/src/main/java/io/strimzi/operator/cluster/model/StorageDiff.java
- group: kafka.strimzi.io
  kind: KafkaNodePool
  path: spec.storage.volumes[id].size
  rule: only-grows
  effect: Strimzi refuses a smaller volume and ignores every storage change made with it
  source: https://github.com/strimzi/strimzi-kafka-operator/blob/main/cluster-operator/src/main/java/io/strimzi/operator/cluster/model/StorageDiff.java
- group: kafka.strimzi.io
  kind: KafkaNodePool
  path: spec.storage.volumes[id].class
  rule: immutable
  effect: Strimzi refuses another storage class and ignores every storage change made with it
  source: https://github.com/strimzi/strimzi-kafka-operator/blob/main/cluster-operator/src/main/java/io/strimzi/operator/cluster/model/StorageDiff.java
- group: kafka.strimzi.io
  kind: KafkaNodePool
  path: spec.storage.volumes[id]
  rule: removal-deletes
  when:
    spec.storage.volumes[id].deleteClaim: 'true'
  effect: Strimzi deletes this volume's claim on every node of the pool
  source: https://github.com/strimzi/strimzi-kafka-operator/blob/main/cluster-operator/src/main/java/io/strimzi/operator/cluster/operator/assembly/PvcReconciler.java
- group: kafka.strimzi.io
  kind: Kafka
  path: spec.kafka.storage.size
  rule: only-grows
  when:
    metadata.annotations."strimzi.io/node-pools": '(disabled)?'
    spec.zookeeper.replicas: '.+'
  effect: Strimzi refuses a smaller volume and ignores every storage change made with it
  source: https://github.com/strimzi/strimzi-kafka-operator/blob/0.45.0/cluster-operator/src/main/java/io/strimzi/operator/cluster/model/KafkaPool.java
- group: kafka.strimzi.io
  kind: Kafka
  path: spec.kafka.storage.volumes[id].size
  rule: only-grows
  when:
    metadata.annotations."strimzi.io/node-pools": '(disabled)?'
    spec.zookeeper.replicas: '.+'
  effect: Strimzi refuses a smaller volume and ignores every storage change made with it
  source: https://github.com/strimzi/strimzi-kafka-operator/blob/0.45.0/cluster-operator/src/main/java/io/strimzi/operator/cluster/model/KafkaPool.java
- group: kafka.strimzi.io
  kind: KafkaTopic
  path: spec.partitions
  rule: only-grows
  when:
    metadata.annotations."strimzi.io/managed": '(true)?'
  effect: Strimzi's topic operator refuses fewer partitions
  source: https://github.com/strimzi/strimzi-kafka-operator/blob/main/topic-operator/src/main/java/io/strimzi/operator/topic/BatchingTopicController.java
- group: kafka.strimzi.io
  kind: KafkaTopic
  path: spec.topicName
  rule: immutable
  when:
    metadata.annotations."strimzi.io/managed": '(true)?'
  effect: Strimzi's topic operator refuses to rename a topic
  source: https://github.com/strimzi/strimzi-kafka-operator/blob/main/topic-operator/src/main/java/io/strimzi/operator/topic/BatchingTopicController.java

# AWS Load Balancer Controller
- group: networking.k8s.io
  kind: Ingress
  path: spec.ingressClassName
  rule: change-replaces
  when:
    spec.ingressClassName: alb
    metadata.annotations."alb.ingress.kubernetes.io/group.name": ''
  unless:
    spec.ingressClassName: '(.*(alb|aws).*)?'
  effect: the AWS Load Balancer Controller deletes the load balancer of an Ingress that leaves its class
  source: https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/pkg/ingress/group_loader.go
- group: networking.k8s.io
  kind: Ingress
  path: metadata.annotations."alb.ingress.kubernetes.io/group.name"
  rule: change-replaces
  when:
    metadata.annotations."kubernetes.io/ingress.class": '(alb)?'
    spec.ingressClassName: '(.*(alb|aws).*)?'
  effect: the AWS Load Balancer Controller moves the Ingress to a load balancer with another address, and deletes the old one if no Ingress is left on it
  source: https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/docs/guide/ingress/annotations.md
- group: networking.k8s.io
  kind: Ingress
  path: metadata.annotations."alb.ingress.kubernetes.io/scheme"
  rule: change-replaces
  default: "internal"
  when:
    metadata.annotations."kubernetes.io/ingress.class": '(alb)?'
    spec.ingressClassName: '(.*(alb|aws).*)?'
    metadata.annotations."alb.ingress.kubernetes.io/group.name": ''
  effect: the AWS Load Balancer Controller deletes the load balancer and creates one with another address
  source: https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/pkg/deploy/elbv2/load_balancer_synthesizer.go
- group: networking.k8s.io
  kind: Ingress
  path: metadata.annotations."alb.ingress.kubernetes.io/scheme"
  rule: value-deletes
  value: "internal"
  when:
    metadata.annotations."kubernetes.io/ingress.class": '(alb)?'
    spec.ingressClassName: '(.*(alb|aws).*)?'
    metadata.annotations."alb.ingress.kubernetes.io/group.name": '.+'
    metadata.annotations."alb.ingress.kubernetes.io/scheme": 'internet-facing'
  effect: the AWS Load Balancer Controller replaces the group's load balancer, and its address, once all members agree on the scheme
  source: https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/pkg/deploy/elbv2/load_balancer_synthesizer.go
- group: networking.k8s.io
  kind: Ingress
  path: metadata.annotations."alb.ingress.kubernetes.io/scheme"
  rule: value-deletes
  value: "internet-facing"
  when:
    metadata.annotations."kubernetes.io/ingress.class": '(alb)?'
    spec.ingressClassName: '(.*(alb|aws).*)?'
    metadata.annotations."alb.ingress.kubernetes.io/group.name": '.+'
    metadata.annotations."alb.ingress.kubernetes.io/scheme": 'internal'
  effect: the AWS Load Balancer Controller replaces the group's load balancer, and its address, once all members agree on the scheme
  source: https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/pkg/deploy/elbv2/load_balancer_synthesizer.go
- group: ""
  kind: Service
  path: metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-scheme"
  rule: value-deletes
  value: "internal"
  when:
    spec.type: 'LoadBalancer'
    spec.loadBalancerClass: 'service\.k8s\.aws/nlb'
    metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-scheme": 'internet-facing'
  effect: the AWS Load Balancer Controller deletes the load balancer and creates one with another address
  source: https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/pkg/deploy/elbv2/load_balancer_synthesizer.go
- group: ""
  kind: Service
  path: metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-scheme"
  rule: value-deletes
  value: "internet-facing"
  when:
    spec.type: 'LoadBalancer'
    spec.loadBalancerClass: 'service\.k8s\.aws/nlb'
    metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-scheme": '(internal)?'
    metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-internal": '(true)?'
  effect: the AWS Load Balancer Controller deletes the load balancer and creates one with another address
  source: https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/pkg/deploy/elbv2/load_balancer_synthesizer.go
- group: ""
  kind: Service
  path: metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-scheme"
  rule: value-deletes
  value: "internal"
  when:
    spec.type: 'LoadBalancer'
    spec.loadBalancerClass: ''
    metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-type": 'external'
    metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-scheme": 'internet-facing'
  effect: the AWS Load Balancer Controller deletes the load balancer and creates one with another address
  source: https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/pkg/deploy/elbv2/load_balancer_synthesizer.go
- group: ""
  kind: Service
  path: metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-scheme"
  rule: value-deletes
  value: "internet-facing"
  when:
    spec.type: 'LoadBalancer'
    spec.loadBalancerClass: ''
    metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-type": 'external'
    metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-scheme": '(internal)?'
    metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-internal": '(true)?'
  effect: the AWS Load Balancer Controller deletes the load balancer and creates one with another address
  source: https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/pkg/deploy/elbv2/load_balancer_synthesizer.go
- group: elbv2.k8s.aws
  kind: TargetGroupBinding
  path: spec.targetGroupARN
  rule: immutable
  effect: the AWS Load Balancer Controller's webhook refuses another target group
  source: https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/webhooks/elbv2/targetgroupbinding_validator.go

# Operator Lifecycle Manager
- group: operators.coreos.com
  kind: OperatorGroup
  rule: one-per-namespace
  effect: OLM marks the operators in the namespace as failed until only one OperatorGroup is left
  source: https://github.com/operator-framework/operator-lifecycle-manager/blob/master/doc/design/operatorgroups.md

# Zalando Postgres Operator
- group: acid.zalan.do
  kind: postgresql
  path: spec.volume.size
  rule: only-grows
  effect: the Postgres operator does not shrink volumes and leaves them at their old size
  source: https://github.com/zalando/postgres-operator/blob/master/docs/user.md

# RabbitMQ
- group: rabbitmq.com
  kind: RabbitmqCluster
  path: spec.persistence.storage
  rule: only-grows
  effect: the RabbitMQ cluster operator refuses a smaller volume
  source: https://github.com/rabbitmq/cluster-operator/blob/main/internal/scaling/scaling.go
- group: rabbitmq.com
  kind: Queue
  path: spec.type
  rule: immutable
  effect: the RabbitMQ topology operator's webhook refuses another queue type
  source: https://github.com/rabbitmq/messaging-topology-operator/blob/main/internal/webhook/v1beta1/queue_webhook.go
- group: rabbitmq.com
  kind: Queue
  path: spec.arguments
  rule: immutable
  effect: the RabbitMQ topology operator's webhook refuses other arguments on an existing queue
  source: https://github.com/rabbitmq/messaging-topology-operator/blob/main/internal/webhook/v1beta1/queue_webhook.go
- group: rabbitmq.com
  kind: Exchange
  path: spec.type
  rule: immutable
  default: "direct"
  effect: the RabbitMQ topology operator's webhook refuses another exchange type
  source: https://github.com/rabbitmq/messaging-topology-operator/blob/main/internal/webhook/v1beta1/exchange_webhook.go
- group: rabbitmq.com
  kind: Binding
  path: spec.routingKey
  rule: immutable
  effect: the RabbitMQ topology operator's webhook refuses another routing key
  source: https://github.com/rabbitmq/messaging-topology-operator/blob/main/internal/webhook/v1beta1/binding_webhook.go

# MariaDB Operator
- group: k8s.mariadb.com
  kind: MariaDB
  path: spec.storage.size
  rule: only-grows
  when:
    spec.storage.volumeClaimTemplate.resources.requests.storage: ''
  effect: the MariaDB operator's webhook refuses a smaller volume
  source: https://github.com/mariadb-operator/mariadb-operator/blob/main/internal/webhook/v1alpha1/mariadb_webhook.go
- group: k8s.mariadb.com
  kind: MariaDB
  path: spec.storage.storageClassName
  rule: immutable
  effect: the MariaDB operator's webhook refuses another storage class
  source: https://github.com/mariadb-operator/mariadb-operator/blob/main/api/v1alpha1/mariadb_types.go

# Percona Operator for XtraDB Cluster
- group: pxc.percona.com
  kind: PerconaXtraDBCluster
  path: spec.pxc.volumeSpec.persistentVolumeClaim.resources.requests.storage
  rule: only-grows
  effect: the Percona operator refuses a smaller volume and writes the old size back
  source: https://github.com/percona/percona-xtradb-cluster-operator/blob/main/pkg/controller/pxc/volumes.go

# KubeVirt CDI
- group: cdi.kubevirt.io
  kind: DataVolume
  path: spec.source
  rule: immutable
  effect: CDI's webhook refuses any edit to a DataVolume's source
  source: https://github.com/kubevirt/containerized-data-importer/blob/main/pkg/apiserver/webhooks/datavolume-validate.go
- group: cdi.kubevirt.io
  kind: DataVolume
  path: spec.storage
  rule: immutable
  effect: CDI's webhook refuses any edit to a DataVolume's storage settings
  source: https://github.com/kubevirt/containerized-data-importer/blob/main/pkg/apiserver/webhooks/datavolume-validate.go
- group: cdi.kubevirt.io
  kind: DataVolume
  path: spec.pvc
  rule: immutable
  effect: CDI's webhook refuses any edit to a DataVolume's claim settings
  source: https://github.com/kubevirt/containerized-data-importer/blob/main/pkg/apiserver/webhooks/datavolume-validate.go
