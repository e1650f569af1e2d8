package admit

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	netutils "k8s.io/utils/net"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/kube"
)

func (c *checker) service(spec *corev1.ServiceSpec) {
	oneOf(c, spec.Type, specField.Child("type"), "ClusterIP", "NodePort", "LoadBalancer", "ExternalName")
	oneOf(c, spec.SessionAffinity, specField.Child("sessionAffinity"), "None", "ClientIP")
	oneOf(c, spec.ExternalTrafficPolicy, specField.Child("externalTrafficPolicy"), "Cluster", "Local")
	c.labels(spec.Selector, specField.Child("selector"))
	isHeadless := spec.ClusterIP == "None" || len(spec.ClusterIPs) > 0 && spec.ClusterIPs[0] == "None"
	isOnNodes := spec.Type == "NodePort" || spec.Type == "LoadBalancer"
	c.assert(!isHeadless || !isOnNodes, specField.Child("clusterIP"), "cannot be None in a Service of the type %s", spec.Type)
	isAddress := spec.ClusterIP == "" || isHeadless || netutils.ParseIPSloppy(spec.ClusterIP) != nil
	c.assert(isAddress, specField.Child("clusterIP"), "must be an IP address or None")
	if spec.Type == "ExternalName" {
		c.required(strings.TrimSuffix(spec.ExternalName, "."), specField.Child("externalName"), validation.IsDNS1123Subdomain)
	} else if !isHeadless && !c.wasHeadless() {
		c.require(len(spec.Ports) > 0, specField.Child("ports"))
	}
	// When the type changes, the API server itself clears what the new type has no use for.
	isInternal := cmp.Or(spec.Type, "ClusterIP") == "ClusterIP" && c.Old == nil
	hasExternalPolicy := spec.ExternalTrafficPolicy != "" && len(spec.ExternalIPs) == 0
	c.assert(!isInternal || !hasExternalPolicy, specField.Child("externalTrafficPolicy"), "cannot be set in a Service of the type ClusterIP")
	c.servicePorts(spec.Ports, isInternal)
}

// wasHeadless reports a Service that stays so, even if the manifest no longer says it.
func (c *checker) wasHeadless() bool {
	return c.Old != nil && kube.As[corev1.Service](c.Old).Spec.ClusterIP == "None"
}

func (c *checker) servicePorts(ports []corev1.ServicePort, isInternal bool) {
	at := specField.Child("ports")
	if c.mergesItems() && len(lists.KeyBy(ports, func(port corev1.ServicePort) int32 { return port.Port })) < len(ports) {
		return // only the live object shows what is left of two ports with one number
	}
	distinct(c, ports, at, "name", func(port corev1.ServicePort) string { return port.Name })
	distinct(c, ports, at, "number and protocol", func(port corev1.ServicePort) string {
		return fmt.Sprint(port.Port, cmp.Or(port.Protocol, "TCP"))
	})
	for i, port := range ports {
		at := at.Index(i)
		c.assert(port.Name != "" || len(ports) == 1, at.Child("name"), "is required where there are several ports")
		c.optional(port.Name, at.Child("name"), validation.IsDNS1123Label)
		c.portNumber(port.Port, at.Child("port"))
		oneOf(c, port.Protocol, at.Child("protocol"), protocols...)
		if port.TargetPort.IntVal != 0 || port.TargetPort.StrVal != "" {
			c.port(port.TargetPort, at.Child("targetPort"))
		}
		c.assert(!isInternal || port.NodePort == 0, at.Child("nodePort"), "cannot be set in a Service of the type ClusterIP")
	}
}

func isHost(host string) []string {
	if strings.Contains(host, "*") {
		return validation.IsWildcardDNS1123Subdomain(host)
	}
	return validation.IsDNS1123Subdomain(host)
}

func (c *checker) ingress(spec *networkingv1.IngressSpec) {
	c.assert(len(spec.Rules) > 0 || spec.DefaultBackend != nil, specField, "needs rules or a defaultBackend")
	if spec.IngressClassName != nil {
		c.required(*spec.IngressClassName, specField.Child("ingressClassName"), validation.IsDNS1123Subdomain)
	}
	if spec.DefaultBackend != nil {
		c.backend(*spec.DefaultBackend, specField.Child("defaultBackend"))
	}
	for i, tls := range spec.TLS {
		c.optional(tls.SecretName, specField.Child("tls").Index(i).Child("secretName"), validation.IsDNS1123Subdomain)
		for j, host := range tls.Hosts {
			c.required(host, specField.Child("tls").Index(i).Child("hosts").Index(j), isHost)
		}
	}
	for i, rule := range spec.Rules {
		at := specField.Child("rules").Index(i)
		c.optional(rule.Host, at.Child("host"), isHost)
		if rule.HTTP == nil {
			continue
		}
		c.require(len(rule.HTTP.Paths) > 0, at.Child("http", "paths"))
		for j, route := range rule.HTTP.Paths {
			c.ingressPath(route, at.Child("http", "paths").Index(j))
		}
	}
}

func (c *checker) ingressPath(route networkingv1.HTTPIngressPath, at *field.Path) {
	c.backend(route.Backend, at.Child("backend"))
	if c.require(route.PathType != nil, at.Child("pathType")) {
		oneOfIfSet(c, route.PathType, at.Child("pathType"), "Exact", "Prefix", "ImplementationSpecific")
		mayBeEmpty := *route.PathType == "ImplementationSpecific" && route.Path == ""
		c.assert(mayBeEmpty || strings.HasPrefix(route.Path, "/"), at.Child("path"), "must start with /")
	}
}

func (c *checker) backend(backend networkingv1.IngressBackend, at *field.Path) {
	c.assert(chosen(backend) == 1, at, "needs exactly one of service and resource")
	if service := backend.Service; service != nil {
		at, port := at.Child("service"), service.Port
		c.required(service.Name, at.Child("name"), validation.IsDNS1123Label)
		c.assert(countSet(port.Name != "", port.Number != 0) == 1, at.Child("port"), "needs exactly one of name and number")
		c.optional(port.Name, at.Child("port", "name"), validation.IsValidPortName)
		c.portNumber(cmp.Or(port.Number, 1), at.Child("port", "number"))
	}
}

func (c *checker) networkPolicy(spec *networkingv1.NetworkPolicySpec) {
	c.selector(&spec.PodSelector, specField.Child("podSelector"))
	for i, kind := range spec.PolicyTypes {
		oneOfIfSet(c, &kind, specField.Child("policyTypes").Index(i), "Ingress", "Egress")
	}
	for i, rule := range spec.Ingress {
		c.networkRule(rule.Ports, rule.From, specField.Child("ingress").Index(i), "from")
	}
	for i, rule := range spec.Egress {
		c.networkRule(rule.Ports, rule.To, specField.Child("egress").Index(i), "to")
	}
}

func (c *checker) networkRule(ports []networkingv1.NetworkPolicyPort, peers []networkingv1.NetworkPolicyPeer, at *field.Path, peersKey string) {
	for i, port := range ports {
		oneOfIfSet(c, port.Protocol, at.Child("ports").Index(i).Child("protocol"), protocols...)
		if port.Port != nil {
			c.port(*port.Port, at.Child("ports").Index(i).Child("port"))
		}
	}
	for i, peer := range peers {
		at := at.Child(peersKey).Index(i)
		c.selector(peer.PodSelector, at.Child("podSelector"))
		c.selector(peer.NamespaceSelector, at.Child("namespaceSelector"))
		hasSelector := peer.PodSelector != nil || peer.NamespaceSelector != nil
		c.assert(hasSelector != (peer.IPBlock != nil), at, "needs either selectors or an ipBlock")
		if peer.IPBlock != nil {
			_, _, err := netutils.ParseCIDRSloppy(peer.IPBlock.CIDR)
			c.assert(err == nil, at.Child("ipBlock", "cidr"), "must be a range such as 10.0.0.0/8")
		}
	}
}
