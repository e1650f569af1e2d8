package kube

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// protectedBuiltIn lists, by group, the built-in kinds that run a workload or hold its data.
var protectedBuiltIn = map[string][]string{
	"":      {"Namespace", "PersistentVolume", "PersistentVolumeClaim"},
	"apps":  {"Deployment", "StatefulSet", "DaemonSet"},
	"batch": {"CronJob"},

	CustomResourceDefinition.Group: {CustomResourceDefinition.Kind},
}

// configurationOnly lists, by group, the custom kinds that are not protected.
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

// protectEntry is one entry of a roster's protect list.
type protectEntry struct {
	GroupKind
	hasGroup, removes bool
}

var coreGroup = regexp.MustCompile(`^(core|v\d+((alpha|beta)\d+)?)$`)

// parseProtectEntry reads Kind or group/Kind. People write the core group as in an apiVersion, or by its name.
func parseProtectEntry(text string) (entry protectEntry) {
	entry.Kind, entry.removes = strings.CutPrefix(text, "!")
	if group, kind, hasGroup := strings.Cut(entry.Kind, "/"); hasGroup {
		entry.Group, entry.Kind, entry.hasGroup = coreGroup.ReplaceAllString(group, ""), kind, true
	}
	return entry
}

// names ignores the letter case of the kind, as kubectl does.
func (e protectEntry) names(kind GroupKind) bool {
	return strings.EqualFold(e.Kind, kind.Kind) && (!e.hasGroup || e.Group == kind.Group)
}

// IsProtected applies a roster's protect list, in which the last entry for a kind wins.
func (r *Resource) IsProtected(protect []string) bool {
	if isProtected, isListed := r.InProtectList(protect); isListed {
		return isProtected
	}
	if r.IsBuiltIn() {
		return r.LoadBalancer || slices.Contains(protectedBuiltIn[r.Group], r.Kind)
	}
	return !slices.Contains(configurationOnly[r.Group], r.Kind)
}

// InProtectList returns what a roster's protect list says about a kind.
func (k GroupKind) InProtectList(protect []string) (isProtected, isListed bool) {
	for _, text := range slices.Backward(protect) {
		if entry := parseProtectEntry(text); entry.names(k) {
			return !entry.removes, true
		}
	}
	return false, false
}

// CheckProtect reports each entry that is meant to protect a known kind, and misses it. Any other unknown kind is
// a custom one, which is protected anyway.
func CheckProtect(f *fleet.Fleet, found *finding.List) {
	known := sync.OnceValue(knownKinds)
	for i, text := range f.Protect {
		entry := parseProtectEntry(text)
		if entry.removes || slices.ContainsFunc(known(), entry.names) {
			continue
		}
		if meant := lists.Find(known(), entry.isNearMissOf); meant.Kind != "" {
			found.Add(finding.UnknownKind, f.Source.Locate("protect", strconv.Itoa(i)), "%q protects nothing", text).
				Hint("did you mean %q? Write a custom kind with its whole API group, like example.test/Widget", meant.Kind).
				Fix(text, meant.Kind)
		}
	}
}

// isNearMissOf is true for a mistyped or plural kind, and for the right kind in a group that cannot have it.
func (e protectEntry) isNearMissOf(kind GroupKind) bool {
	isOtherCustomGroup := !e.IsBuiltIn() && e.Group != kind.Group
	typed, wanted := strings.ToLower(e.Kind), strings.ToLower(kind.Kind)
	isPlural := typed == wanted+"s" || typed == wanted+"es" || typed == strings.TrimSuffix(wanted, "y")+"ies"
	isLong := len(wanted) > len("Role") // a short kind is near too many others, as Role is to Rule
	isMistyped := typed == wanted || isLong && levenshtein.ComputeDistance(typed, wanted) <= min(2, len(wanted)/3)
	return !isOtherCustomGroup && (isPlural || isMistyped)
}

// knownKinds returns the built-in kinds and the custom ones that are not protected, sorted by name.
func knownKinds() []GroupKind {
	kinds := []GroupKind{CustomResourceDefinition, {"apiregistration.k8s.io", "APIService"}}
	for kind := range scheme.Scheme.AllKnownTypes() {
		isRemoved := kind.Group == "extensions" // its kinds have moved to other groups
		if !isRemoved && scheme.Scheme.Recognizes(kind.GroupVersion().WithKind(kind.Kind+"List")) {
			kinds = append(kinds, GroupKind{kind.Group, kind.Kind})
		}
	}
	for group, names := range configurationOnly {
		for _, name := range names {
			kinds = append(kinds, GroupKind{group, name})
		}
	}
	slices.SortFunc(kinds, func(a, b GroupKind) int { return strings.Compare(a.Kind, b.Kind) })
	return kinds
}
