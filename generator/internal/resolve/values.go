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
	// Argo CD trims the slash when it connects, but hands templates the server as written.
	c.Server.Text = strings.TrimRight(c.Server.Text, "/")
	if n.Get("inCluster").Bool() {
		c.Server.Text = fleet.InClusterServer
	}
	return c
}

// value reads text or a reference.
func (v *values) value(n *source.Node) fleet.Value {
	return fleet.Value{Text: strings.TrimSpace(n.Text()), Ref: v.reference(n)}
}

// secret reads a reference. Text in its place was refused as a credential, and stays out of the model.
func (v *values) secret(n *source.Node) fleet.Value { return fleet.Value{Ref: v.reference(n)} }

func (v *values) reference(n *source.Node) *fleet.Reference {
	if !n.Is(source.Map) {
		return nil
	}
	v.fetches = true
	ref := &fleet.Reference{Store: v.store, Key: n.Get("key").Text(), Property: n.Get("property").Text(), Version: n.Get("version").Text()}
	if n.Has("store") {
		ref.Store = store(n.Get("store"))
	}
	if ref.Store == (fleet.Store{}) {
		v.found.Error("missing-store", n.Pos, "this reference has no store to read from").
			Hint("add store: {name: ...} to it, to its cluster or to defaults")
	}
	return ref
}

// required is value for a field that the schema demands, which an empty text would slip past.
func (v *values) required(parent *source.Node, key string) fleet.Value {
	value := v.value(parent.Get(key))
	if parent.Get(key).Is(source.Scalar) && !value.IsSet() {
		v.found.Error("missing-field", parent.Locate(key), "%q is empty", key).Hint("give it a value")
	}
	return value
}
