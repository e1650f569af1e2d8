package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/credential"
)

// accessTemplate builds one ESO template that gives a cluster's credentials to another program. It uses the fields in
// the roster, or else those of the cluster's stored config or kubeconfig, after the same checks as for Argo CD.
type accessTemplate struct {
	script
	*fleet.Grant
	loaded bool
}

func (h *accessTemplate) stored() bool {
	return h.Cluster.Auth.Config != nil || h.Cluster.Auth.Kubeconfig != nil
}

// field reads a field of the cluster's config, such as tlsClientConfig/caData. Like Argo CD, it ignores letter case.
func (h *accessTemplate) field(path string, absent term) term {
	if !h.loaded {
		h.loaded = true
		c := h.Cluster.Connection
		if c.Auth.Config != nil {
			h.storedConfig(c.Auth.Config)
		} else {
			// With a second auth method, the kubeconfig's user is not read. The program has its own credentials.
			c.Auth = fleet.Auth{Kubeconfig: c.Auth.Kubeconfig, Shapes: []string{"kubeconfig", "own"}}
			if h.Auth.Stored() {
				c.Auth = h.Auth
			}
			h.step(`{{- $config := %s }}`, h.config(c).code())
		}
		h.step(`{{- $fields := dict }}{{ range $k, $v := $config }}{{ $_ := set $fields (lower $k) $v }}{{ if kindIs "map" $v }}` +
			`{{ range $inner, $e := $v }}{{ $_ := set $fields (print $k "/" $inner | lower) $e }}{{ end }}{{ end }}{{ end }}`)
	}
	return variable(fmt.Sprintf(`(get $fields %q | default %s)`, strings.ToLower(path), absent.code()))
}

func (h *accessTemplate) insecure() term { return h.field("tlsClientConfig/insecure", flag(false)) }

// ca returns the CA as base64 of PEM, or nil. The access entry's CA is not used for a cluster that skips
// verification, because client-go rejects that combination.
func (h *accessTemplate) ca() term {
	switch {
	case h.Cluster.TLS.Insecure:
		return nil
	case !h.stored():
		return h.pem("ca", certificate, cmp.Or(h.Cluster.TLS.CA, h.CA))
	}
	fallback := term(text(""))
	if other := h.pem("otherCA", certificate, h.CA); other != nil {
		fallback = variable(fmt.Sprintf(`(ternary %s "" (not %s))`, other.code(), h.insecure().code()))
	}
	return h.field("tlsClientConfig/caData", fallback)
}

// certificateAuthority returns the CA as PEM. It is empty for a cluster with a publicly trusted certificate,
// and clients then use the system's CAs.
func (h *accessTemplate) certificateAuthority() term {
	fromRoster := cmp.Or(h.Cluster.TLS.CA, h.CA)
	isLiteral := !h.stored() && fromRoster.Ref == nil
	if h.Cluster.TLS.Insecure || isLiteral {
		if literal, ok := credential.Certificate(fromRoster.Text); ok {
			return text(literal)
		}
		return text("")
	}
	if h.stored() {
		// A rule rejects these settings when they are in the roster. Without them the program could not connect.
		h.failIf(fmt.Sprintf("or %s %s %s", h.insecure().code(), h.field("tlsClientConfig/serverName", text("")).code(),
			h.field("proxyUrl", text("")).code()),
			h.Cluster.Name+" has insecure, a server name or a proxy in the secret store; use format: kubeconfig")
	}
	return variable("b64dec " + h.ca().code())
}

func (h *accessTemplate) token() term {
	if !h.Auth.Stored() {
		return h.value("token", h.Auth.Token)
	}
	h.step(`{{- $token := trim %s }}`, h.field("bearerToken", text("")).code())
	h.failUnless("$token", "Argo CD's login in the secret store has no token; give the access an auth of its own")
	return variable("$token")
}

func (h *accessTemplate) kubeconfig() term {
	c, name := h.Cluster.Connection, text(h.Cluster.Name)
	cluster := dict{}.with("server", h.server(c)).with("certificate-authority-data", h.ca())
	if h.stored() {
		cluster = cluster.with("insecure-skip-tls-verify", h.insecure()).
			with("proxy-url", h.field("proxyUrl", text(""))).
			with("tls-server-name", h.field("tlsClientConfig/serverName", text("")))
	} else {
		cluster = cluster.with("insecure-skip-tls-verify", flag(c.TLS.Insecure)).
			with("proxy-url", h.proxy(c.ProxyURL)).with("tls-server-name", h.value("serverName", c.TLS.ServerName))
	}
	named := func(kind string, entry dict) list { return list{dict{{"name", name}, {kind, entry}}} }
	return dict{
		{"apiVersion", text("v1")}, {"kind", text("Config")}, {"current-context", name},
		{"contexts", named("context", dict{{"cluster", name}, {"user", name}})},
		{"clusters", named("cluster", cluster)},
		{"users", named("user", h.user())},
	}
}

func (h *accessTemplate) user() (user dict) {
	if !h.Auth.Stored() {
		return user.with("token", h.value("token", h.Auth.Token)).
			with("username", h.value("username", h.Auth.Username)).with("password", h.password(h.Auth.Password)).
			with("client-certificate-data", h.pem("cert", certificate, h.Auth.Cert)).
			with("client-key-data", h.pem("key", privateKey, h.Auth.Key)).
			with("exec", h.plugin())
	}
	for _, pair := range [][2]string{
		{"token", "bearerToken"}, {"username", "username"}, {"password", "password"},
		{"client-certificate-data", "tlsClientConfig/certData"}, {"client-key-data", "tlsClientConfig/keyData"},
	} {
		user = user.with(pair[0], h.field(pair[1], text("")))
	}
	h.failIf(`or (get $fields "execproviderconfig") (get $fields "awsauthconfig")`,
		"Argo CD's login in the secret store runs a credential plugin; give the access an auth of its own")
	h.failUnless(`(or (get $fields "bearertoken") (get $fields "password") (get $fields "tlsclientconfig/keydata"))`,
		"Argo CD's login in the secret store has no credential")
	return user
}

// plugin returns the exec section of a kubeconfig user. Unlike Argo CD's config, a kubeconfig has a list for env
// and has no field for AWS auth.
func (h *accessTemplate) plugin() dict {
	exec := h.Auth.Exec
	if aws := h.Auth.AWS; aws != nil {
		exec = argocd.CloudAuth("aws")
		options := map[string]fleet.Value{
			"--cluster-name": aws.ClusterName, "--role-arn": aws.RoleARN, "--profile": aws.Profile,
		}
		for _, option := range slices.Sorted(maps.Keys(options)) {
			if options[option].IsSet() {
				exec.Args = append(exec.Args, fleet.Value{Text: option}, options[option])
			}
		}
	}
	plugin := h.exec(exec)
	for i, p := range plugin {
		if variables, isEnv := p.value.(dict); isEnv {
			var env list
			for _, v := range variables {
				env = append(env, dict{{"name", text(v.key)}, {"value", v.value}})
			}
			plugin[i].value = env
		}
	}
	if plugin == nil {
		return nil
	}
	return plugin.with("interactiveMode", text("Never"))
}
