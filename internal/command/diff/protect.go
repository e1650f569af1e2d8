package diff

import (
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/hub"
)

// protectedBuiltIn lists, by group, the built-in kinds that run a workload or hold its data.
var protectedBuiltIn = map[string][]string{
	"":      {"Namespace", "PersistentVolume", "PersistentVolumeClaim"},
	"apps":  {"Deployment", "StatefulSet", "DaemonSet"},
	"batch": {"CronJob"},
}

// configurationOnly lists, by group, the custom kinds that are not protected. docs/diff.md has the same list.
var configurationOnly = map[string][]string{
	"monitoring.coreos.com":     {"AlertmanagerConfig", "PodMonitor", "Probe", "PrometheusRule", "ScrapeConfig", "ServiceMonitor"},
	"gateway.networking.k8s.io": {"BackendTLSPolicy", "GRPCRoute", "HTTPRoute", "ReferenceGrant", "TCPRoute", "TLSRoute", "UDPRoute"},
	"route.openshift.io":        {"Route"},
	"traefik.io":                {"IngressRoute", "Middleware"},
	"networking.istio.io":       {"DestinationRule", "ServiceEntry", "VirtualService"},
	"security.istio.io":         {"AuthorizationPolicy", "PeerAuthentication", "RequestAuthentication"},
	"cilium.io":                 {"CiliumClusterwideNetworkPolicy", "CiliumNetworkPolicy"},
	"kyverno.io":                {"ClusterPolicy", "Policy", "PolicyException"},
	"autoscaling.k8s.io":        {"VerticalPodAutoscaler"},
	"cert-manager.io":           {"Certificate"},
	"external-secrets.io":       {"ExternalSecret"},
	"bitnami.com":               {"SealedSecret"},
}

// protects reports whether deleting a resource fails the check. A change cannot loosen its own check, so a
// kind is protected if either revision's roster protects it.
func (c *comparison) protects(r *Resource) bool {
	resource := r.before.Resource
	if resource == nil {
		resource = r.after.Resource
	}
	// What the deletion of one of the hub's own objects takes along counts instead.
	if resource.Emitted || r.onHub && (resource.IsArgoCDObject() || resource.MayRegisterCluster()) {
		return false
	}
	if c.base.Fleet != nil && isProtected(resource, c.base.Fleet.Protect) {
		return true
	}
	return isProtected(resource, c.head.Fleet.Protect)
}

// isProtected applies a roster's protect list, in which the last entry for a kind wins.
func isProtected(r *hub.Resource, protect []string) bool {
	for _, entry := range slices.Backward(protect) {
		kind, removes := strings.CutPrefix(entry, "!")
		if kind == r.Kind || kind == r.Group+"/"+r.Kind {
			return !removes
		}
	}
	if r.IsBuiltIn() {
		return r.LoadBalancer || slices.Contains(protectedBuiltIn[r.Group], r.Kind)
	}
	return !slices.Contains(configurationOnly[r.Group], r.Kind)
}
