package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/cloudlogin"
	"github.com/argocd-roster/roster/internal/core/pemtext"
)

// handover is one template that gives a cluster to another program. It reads what the roster states, or
// else the fields of the cluster's stored config or kubeconfig, after the same checks as for Argo CD.
type handover struct {
	script
	*fleet.Grant
	loaded bool
}

func (h *handover) stored() bool {
	return h.Cluster.Auth.Config != nil || h.Cluster.Auth.Kubeconfig != nil
}

// field reads a leaf of the cluster's config, such as tlsClientConfig/caData, in any letter case as Argo CD does.
func (h *handover) field(path string, absent term) term {
	if !h.loaded {
		h.loaded = true
		c := h.Cluster.Connection
		if c.Auth.Config != nil {
			h.storedConfig(c.Auth.Config)
		} else {
			// A second shape keeps the kubeconfig's user out, where the program has a login of its own.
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

func (h *handover) insecure() term { return h.field("tlsClientConfig/insecure", flag(false)) }

// ca is base64 of PEM, or nil. The entry's CA is not for a cluster that skips verification: client-go refuses the two together.
func (h *handover) ca() term {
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

// certificateAuthority is PEM. For a cluster under a public authority it is empty, which clients take to mean the system's.
func (h *handover) certificateAuthority() term {
	if stated := cmp.Or(h.Cluster.TLS.CA, h.CA); h.Cluster.TLS.Insecure || !h.stored() && stated.Ref == nil {
		if literal, ok := pemtext.Certificate(stated.Text); ok {
			return text(literal)
		}
		return text("")
	}
	if h.stored() {
		// A rule refuses these where the roster states them. Dropped, they would leave the program unable to connect.
		h.failIf(fmt.Sprintf("or %s %s %s", h.insecure().code(), h.field("tlsClientConfig/serverName", text("")).code(), h.field("proxyUrl", text("")).code()),
			h.Cluster.Name+" has insecure, a server name or a proxy in the secret store; use format: kubeconfig")
	}
	return variable("b64dec " + h.ca().code())
}

func (h *handover) token() term {
	if !h.Auth.Stored() {
		return h.value("token", h.Auth.Token)
	}
	h.step(`{{- $token := trim %s }}`, h.field("bearerToken", text("")).code())
	h.failUnless("$token", "Argo CD's login in the secret store has no token; give the access an auth of its own")
	return variable("$token")
}

func (h *handover) kubeconfig() term {
	c, name := h.Cluster.Connection, text(h.Cluster.Name)
	cluster := dict{}.with("server", h.server(c)).with("certificate-authority-data", h.ca())
	if h.stored() {
		cluster = cluster.with("insecure-skip-tls-verify", h.insecure()).
			with("proxy-url", h.field("proxyUrl", text(""))).with("tls-server-name", h.field("tlsClientConfig/serverName", text("")))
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

func (h *handover) user() (user dict) {
	if !h.Auth.Stored() {
		return user.with("token", h.value("token", h.Auth.Token)).
			with("username", h.value("username", h.Auth.Username)).with("password", h.password(h.Auth.Password)).
			with("client-certificate-data", h.pem("cert", certificate, h.Auth.Cert)).with("client-key-data", h.pem("key", privateKey, h.Auth.Key)).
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
	h.failUnless(`(or (get $fields "bearertoken") (get $fields "password") (get $fields "tlsclientconfig/keydata"))`, "Argo CD's login in the secret store has no credential")
	return user
}

// plugin is the login as a kubeconfig words it, which has a list for env, and no word for Argo CD's AWS login.
func (h *handover) plugin() dict {
	exec := h.Auth.Exec
	if aws := h.Auth.AWS; aws != nil {
		exec = cloudlogin.Exec("aws")
		options := map[string]fleet.Value{"--cluster-name": aws.ClusterName, "--role-arn": aws.RoleARN, "--profile": aws.Profile}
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
