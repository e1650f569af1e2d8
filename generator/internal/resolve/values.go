package resolve

import (
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/source"
)

const defaultStoreKind = "ClusterSecretStore"

func store(n *source.Node) fleet.Store {
	if n == nil {
		return fleet.Store{}
	}
	return fleet.Store{Name: n.Get("name").Text(), Kind: n.Get("kind").TextOr(defaultStoreKind)}
}

// values reads the literals and references of one cluster.
type values struct {
	store   fleet.Store
	found   *finding.List
	fetches bool // whether any reference was read
}

func (v *values) connection(n *source.Node) fleet.Connection {
	c := fleet.Connection{
		Server:             v.value(n.Get("server")),
		ProxyURL:           v.value(n.Get("proxyUrl")),
		DisableCompression: n.Get("disableCompression").Bool(),
		Auth:               v.auth(n.Get("auth")),
		TLS: fleet.TLS{
			CA:         v.value(n.Get("tls", "ca")),
			ServerName: v.value(n.Get("tls", "serverName")),
			Insecure:   n.Get("tls", "insecure").Bool(),
		},
	}
	// Argo CD trims the slash when it connects, but passes the server to templates as written.
	c.Server.Text = strings.TrimRight(c.Server.Text, "/")
	if n.Get("inCluster").Bool() {
		c.Server.Text = fleet.InClusterServer
	}
	return c
}

// value reads a literal string or a reference.
func (v *values) value(n *source.Node) fleet.Value {
	return fleet.Value{Text: strings.TrimSpace(n.Text()), Ref: v.reference(n)}
}

// secret reads a reference. A literal string here was already reported as a credential, and is not kept.
func (v *values) secret(n *source.Node) fleet.Value { return fleet.Value{Ref: v.reference(n)} }

func (v *values) reference(n *source.Node) *fleet.Reference {
	if !n.Is(source.Map) {
		return nil
	}
	v.fetches = true
	ref := &fleet.Reference{
		Store: v.store, Key: n.Get("key").Text(), Property: n.Get("property").Text(), Version: n.Get("version").Text(),
	}
	if n.Has("store") {
		ref.Store = store(n.Get("store"))
	}
	if ref.Store == (fleet.Store{}) {
		v.found.Add(finding.MissingStore, n.Pos, "this reference has no store to read from").
			Hint("add store: {name: ...} to it, to its cluster or to defaults")
	}
	return ref
}

// required reads a required field. It reports an empty string, which the schema would accept.
func (v *values) required(parent *source.Node, key string) fleet.Value {
	value := v.value(parent.Get(key))
	if parent.Get(key).Is(source.Scalar) && !value.IsSet() {
		v.found.Add(finding.MissingField, parent.Locate(key), "%q is empty", key).Hint("give it a value")
	}
	return value
}
