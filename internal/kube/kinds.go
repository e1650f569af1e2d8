package kube

import (
	"slices"
	"strings"
)

// clusterScoped lists, by group, the cluster-scoped kinds of Kubernetes and of widely used operators. Only a
// cluster can say for certain, and Argo CD takes a kind that it does not know to be namespaced.
var clusterScoped = map[string][]string{
	"": {"Namespace", "Node", "PersistentVolume"},
	"admissionregistration.k8s.io": {
		"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration",
		"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
	},
	"apiextensions.k8s.io":         {"CustomResourceDefinition"},
	"apiregistration.k8s.io":       {"APIService"},
	"certificates.k8s.io":          {"CertificateSigningRequest", "ClusterTrustBundle"},
	"flowcontrol.apiserver.k8s.io": {"FlowSchema", "PriorityLevelConfiguration"},
	"networking.k8s.io":            {"IngressClass", "IPAddress", "ServiceCIDR"},
	"node.k8s.io":                  {"RuntimeClass"},
	"policy":                       {"PodSecurityPolicy"},
	"rbac.authorization.k8s.io":    {"ClusterRole", "ClusterRoleBinding"},
	"resource.k8s.io":              {"DeviceClass", "ResourceSlice"},
	"scheduling.k8s.io":            {"PriorityClass"},
	"storage.k8s.io":               {"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment", "VolumeAttributesClass"},

	"apiextensions.crossplane.io": {"CompositeResourceDefinition", "Composition", "EnvironmentConfig"},
	"argoproj.io":                 {"ClusterAnalysisTemplate", "ClusterWorkflowTemplate"},
	"cert-manager.io":             {"ClusterIssuer"},
	"cilium.io":                   {"CiliumClusterwideNetworkPolicy", "CiliumL2AnnouncementPolicy", "CiliumLoadBalancerIPPool"},
	"external-secrets.io":         {"ClusterExternalSecret", "ClusterSecretStore"},
	"gateway.networking.k8s.io":   {"GatewayClass"},
	"karpenter.k8s.aws":           {"EC2NodeClass"},
	"karpenter.sh":                {"NodePool"},
	"kyverno.io":                  {"ClusterCleanupPolicy", "ClusterPolicy"},
	"pkg.crossplane.io":           {"Configuration", "DeploymentRuntimeConfig", "Function", "Provider"},
	"snapshot.storage.k8s.io":     {"VolumeSnapshotClass", "VolumeSnapshotContent"},
	"templates.gatekeeper.sh":     {"ConstraintTemplate"},
}

// IsClusterScoped reports a kind that is known to be, without a look at its CRD.
func (k GroupKind) IsClusterScoped() bool {
	return slices.Contains(clusterScoped[k.Group], k.Kind) || k.Group == "constraints.gatekeeper.sh"
}

var builtInGroups = []string{
	"admissionregistration", "apiextensions", "apiregistration", "authentication", "authorization", "certificates", "coordination",
	"discovery", "events", "flowcontrol.apiserver", "networking", "node", "rbac.authorization", "resource", "scheduling", "storage",
}

// IsBuiltIn reports whether Kubernetes serves the kind's group without a CRD.
func (k GroupKind) IsBuiltIn() bool {
	name, isKubernetes := strings.CutSuffix(k.Group, ".k8s.io")
	return !strings.Contains(k.Group, ".") || isKubernetes && slices.Contains(builtInGroups, name)
}
