package admit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var protocols = []corev1.Protocol{"TCP", "UDP", "SCTP"}

func (c *checker) container(container *corev1.Container, at *field.Path) {
	c.required(container.Name, at.Child("name"), validation.IsDNS1123Label)
	c.require(container.Image != "", at.Child("image"))
	oneOf(c, container.ImagePullPolicy, at.Child("imagePullPolicy"), "Always", "IfNotPresent", "Never")
	oneOf(c, container.TerminationMessagePolicy, at.Child("terminationMessagePolicy"), "File", "FallbackToLogsOnError")
	c.containerPorts(container.Ports, at.Child("ports"))
	c.environment(container, at)
	c.resources(container.Resources, at.Child("resources"))
	c.probe(container.ReadinessProbe, at.Child("readinessProbe"), true)
	c.probe(container.LivenessProbe, at.Child("livenessProbe"), false)
	c.probe(container.StartupProbe, at.Child("startupProbe"), false)
	if security := container.SecurityContext; security != nil {
		at := at.Child("securityContext")
		atLeast(c, 0, security.RunAsUser, at.Child("runAsUser"))
		atLeast(c, 0, security.RunAsGroup, at.Child("runAsGroup"))
		c.seccomp(security.SeccompProfile, at)
		isPrivileged := security.Privileged != nil && *security.Privileged
		mayEscalate := security.AllowPrivilegeEscalation == nil || *security.AllowPrivilegeEscalation
		c.assert(mayEscalate || !isPrivileged, at.Child("allowPrivilegeEscalation"), "cannot be false in a privileged container")
	}
}

func (c *checker) containerPorts(ports []corev1.ContainerPort, at *field.Path) {
	numbers := map[string]int32{} // by name
	for i, port := range ports {
		c.portNumber(port.ContainerPort, at.Index(i).Child("containerPort"))
		c.portNumber(cmp.Or(port.HostPort, 1), at.Index(i).Child("hostPort"))
		c.optional(port.Name, at.Index(i).Child("name"), validation.IsValidPortName)
		oneOf(c, port.Protocol, at.Index(i).Child("protocol"), protocols...)
		earlier, isRepeated := numbers[port.Name]
		isMerged := c.mergesItems() && earlier == port.ContainerPort
		c.assert(port.Name == "" || !isRepeated || isMerged, at.Index(i), "has the name of an earlier item")
		numbers[port.Name] = port.ContainerPort
	}
	if c.Method == ServerSideApply {
		distinct(c, ports, at, "number and protocol", func(port corev1.ContainerPort) string {
			return fmt.Sprint(port.ContainerPort, cmp.Or(port.Protocol, "TCP"))
		})
	}
}

var downwardFields = []string{
	"metadata.name", "metadata.namespace", "metadata.uid", "spec.host", "spec.nodeName", "spec.serviceAccountName",
	"status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs",
}

func isDownwardField(name string) []string {
	if slices.Contains(downwardFields, name) || strings.HasSuffix(name, "']") {
		return nil
	}
	return []string{"a pod offers no such field"}
}

func (c *checker) environment(container *corev1.Container, at *field.Path) {
	if c.Method == ServerSideApply {
		distinct(c, container.Env, at.Child("env"), "name", func(variable corev1.EnvVar) string { return variable.Name })
	}
	for i, variable := range container.Env {
		at := at.Child("env").Index(i)
		c.required(variable.Name, at.Child("name"), validation.IsRelaxedEnvVarName)
		if variable.ValueFrom != nil {
			c.assert(variable.Value == "", at.Child("valueFrom"), "cannot be set with value")
			c.variableSource(variable.ValueFrom, at.Child("valueFrom"))
		}
	}
	for i, from := range container.EnvFrom {
		at := at.Child("envFrom").Index(i)
		c.assert(countSet(from.ConfigMapRef != nil, from.SecretRef != nil) == 1, at, "needs exactly one of configMapRef and secretRef")
		if from.ConfigMapRef != nil {
			c.required(from.ConfigMapRef.Name, at.Child("configMapRef", "name"), isNamePrefix)
		}
		if from.SecretRef != nil {
			c.required(from.SecretRef.Name, at.Child("secretRef", "name"), isNamePrefix)
		}
	}
}

// isNamePrefix allows a dash at the end, as Kubernetes does under envFrom.
func isNamePrefix(name string) []string { return validation.IsDNS1123Subdomain(name + "a") }

func (c *checker) variableSource(from *corev1.EnvVarSource, at *field.Path) {
	c.assert(chosen(*from) == 1, at, "needs exactly one source")
	switch {
	case from.FieldRef != nil:
		c.required(from.FieldRef.FieldPath, at.Child("fieldRef", "fieldPath"), isDownwardField)
	case from.ConfigMapKeyRef != nil:
		c.required(from.ConfigMapKeyRef.Name, at.Child("configMapKeyRef", "name"), validation.IsDNS1123Subdomain)
		c.required(from.ConfigMapKeyRef.Key, at.Child("configMapKeyRef", "key"), validation.IsConfigMapKey)
	case from.SecretKeyRef != nil:
		c.required(from.SecretKeyRef.Name, at.Child("secretKeyRef", "name"), validation.IsDNS1123Subdomain)
		c.required(from.SecretKeyRef.Key, at.Child("secretKeyRef", "key"), validation.IsConfigMapKey)
	}
}

func isContainerResource(name string) []string {
	isStandard := name == "cpu" || name == "memory" || name == "ephemeral-storage" || strings.HasPrefix(name, "hugepages-")
	if !isStandard && !strings.Contains(name, "/") {
		return []string{"it is not cpu, memory, ephemeral-storage or hugepages, and has no domain"}
	}
	return content.IsLabelKey(name)
}

func (c *checker) resources(resources corev1.ResourceRequirements, at *field.Path) {
	for key, amounts := range map[string]corev1.ResourceList{"requests": resources.Requests, "limits": resources.Limits} {
		for name, amount := range amounts {
			c.required(string(name), at.Child(key).Key(string(name)), isContainerResource)
			c.assert(amount.Sign() >= 0, at.Child(key).Key(string(name)), "must be 0 or more")
		}
	}
	for name, request := range resources.Requests {
		limit, hasLimit := resources.Limits[name]
		c.assert(!hasLimit || request.Cmp(limit) <= 0, at.Child("requests").Key(string(name)), "is above its limit")
	}
}

func (c *checker) probe(probe *corev1.Probe, at *field.Path, isReadiness bool) {
	if probe == nil {
		return
	}
	c.assert(chosen(probe.ProbeHandler) == 1, at, "needs exactly one of exec, httpGet, tcpSocket and grpc")
	switch {
	case probe.Exec != nil:
		c.require(len(probe.Exec.Command) > 0, at.Child("exec", "command"))
	case probe.HTTPGet != nil:
		c.port(probe.HTTPGet.Port, at.Child("httpGet", "port"))
		oneOf(c, probe.HTTPGet.Scheme, at.Child("httpGet", "scheme"), "HTTP", "HTTPS")
	case probe.TCPSocket != nil:
		c.port(probe.TCPSocket.Port, at.Child("tcpSocket", "port"))
	}
	atLeast(c, 0, &probe.InitialDelaySeconds, at.Child("initialDelaySeconds"))
	atLeast(c, 0, &probe.TimeoutSeconds, at.Child("timeoutSeconds"))
	atLeast(c, 0, &probe.PeriodSeconds, at.Child("periodSeconds"))
	atLeast(c, 0, &probe.SuccessThreshold, at.Child("successThreshold"))
	atLeast(c, 0, &probe.FailureThreshold, at.Child("failureThreshold"))
	c.assert(isReadiness || probe.SuccessThreshold <= 1, at.Child("successThreshold"), "must be 1")
}
