package hub

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unique"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
)

// Cluster is a cluster as Argo CD sees it: the content of its cluster Secret.
type Cluster struct {
	// Node is the registration: the Secret, or the ExternalSecret that creates it.
	Node
	SecretName string
	OwnsSecret bool // whether deleting the registration deletes the Secret

	// Key is the cluster's name in reports. It is known even where the Secret's name comes from the store.
	Key                 string
	Name, Server        Value
	Project             Value
	Labels, Annotations Values
	// Config and the restriction to namespaces are the Secret's keys of those names. Generators do not see them.
	Config, Namespaces, ClusterResources Value
	ConfigTemplate                       string // of an ExternalSecret or a SealedSecret, or ""

	Entry *fleet.Cluster // its entry in the roster, or nil
}

// Local is the cluster that Argo CD knows without a Secret, unless a Secret has its address.
var Local = &Cluster{
	Node:   Node{Origin: Origin{Kind: FromArgoCD}},
	Key:    argocd.InClusterName,
	Name:   Known(argocd.InClusterName),
	Server: Known(fleet.InClusterServer),
}

// ClusterFromManifest reads a registration that Roster emits. Reading the object, and not the roster's
// entry, takes every patch into account.
func ClusterFromManifest(m generator.Manifest) *Cluster {
	obj := m.Object()
	c := &Cluster{
		Node:       NewNode(obj, m.Namespace, Origin{Kind: FromRoster, Locator: m.Source}),
		SecretName: m.Cluster.SecretName,
		Key:        m.Cluster.Name,
		Entry:      m.Cluster,
	}
	c.read(obj)
	return c
}

// UnmanagedCluster is a cluster that the roster describes, and another tool registers.
func UnmanagedCluster(entry *fleet.Cluster, namespace string) *Cluster {
	c := &Cluster{
		Node:        Node{ID: ID{Namespace: namespace, Name: entry.SecretName}, Origin: Origin{Kind: FromElsewhere, Locator: entry.Source}},
		SecretName:  entry.SecretName,
		Key:         entry.Name,
		Name:        Known(entry.Name),
		Server:      Known(entry.Server.Text),
		Project:     Known(entry.Project),
		Labels:      KnownValues(entry.SecretLabels()),
		Annotations: KnownValues(entry.Annotations),
		Entry:       entry,

		Namespaces:       Known(strings.Join(entry.Namespaces, ",")),
		ClusterResources: Known(strconv.FormatBool(entry.ClusterResources)),
	}
	if entry.Server.Ref != nil {
		c.Server = NewPlaceholder(StoredValue, "server", c.Key).Value()
	}
	for key, value := range entry.Annotations {
		if value == mask.Hidden { // import writes that in place of a credential
			c.Annotations[key] = NewPlaceholder(StoredValue, "annotation-"+key, c.Key).Value()
		}
	}
	return c
}

// ClusterFromObject reads a cluster Secret, or an ExternalSecret or SealedSecret that creates one. It returns
// nil for any other object.
func ClusterFromObject(obj object.Object, namespace string, origin Origin) *Cluster {
	c := &Cluster{Node: NewNode(obj, namespace, origin)}
	c.SecretName = c.ID.Name
	if c.Kind == "ExternalSecret" {
		c.SecretName = cmp.Or(object.Get[string](obj, "spec", "target", "name"), c.ID.Name)
	}
	c.Key = c.SecretName
	c.read(obj)
	if c.Labels.Get(fleet.TypeLabel) != "cluster" {
		return nil
	}
	if c.Name.IsKnown() && c.Name.Text != "" {
		c.Key = c.Name.Text
	}
	return c
}

// SecretOf reads a Secret, or the Secret that an ExternalSecret or a SealedSecret creates. It returns its type among
// Argo CD's Secrets, and a function that gives any of its keys.
func SecretOf(obj object.Object) (secretType string, value func(key string) Value) {
	c := &Cluster{Node: NewNode(obj, "", Origin{})}
	value = c.read(obj)
	return c.Labels.Get(fleet.TypeLabel), value
}

// read fills in the cluster from its registration, and returns a function that gives any key of its Secret.
func (c *Cluster) read(obj object.Object) func(key string) Value {
	value := func(string) Value { return Value{} }
	switch c.Kind {
	case "Secret":
		value = c.readSecret(obj)
	case "ExternalSecret":
		value = c.readExternalSecret(obj)
	case "SealedSecret":
		value = c.readSealedSecret(obj)
	}
	c.Name, c.Server, c.Project = value("name"), value("server"), value("project")
	c.Config, c.Namespaces, c.ClusterResources = value("config"), value("namespaces"), value("clusterResources")
	return value
}

func (c *Cluster) readSealedSecret(sealed object.Object) func(key string) Value {
	template := object.Get[object.Object](sealed, "spec", "template")
	field := func(key string) Value {
		if object.Get[any](sealed, "spec", "encryptedData", key) != nil {
			return NewPlaceholder(StoredValue, key, c.Key).Value()
		}
		return c.templatedValue(key, object.Get[string](template, "data", key))
	}
	c.OwnsSecret, c.ConfigTemplate = true, object.Get[string](template, "data", "config")
	c.Labels, c.Annotations = metadataOf(template)
	return field
}

func (c *Cluster) readSecret(secret object.Object) func(key string) Value {
	data := lists.MapValues(object.Texts(secret, "data"), func(encoded string) string {
		if filledInByPlugin().MatchString(encoded) {
			return encoded
		}
		decoded, _ := base64.StdEncoding.DecodeString(encoded) // the API server refuses a Secret that is not base64
		return string(decoded)
	})
	maps.Copy(data, object.Texts(secret, "stringData"))
	c.OwnsSecret = true
	c.Labels, c.Annotations = metadataOf(secret)
	return func(key string) Value {
		// The checks of a config look through the placeholders in it.
		if key != "config" && filledInByPlugin().MatchString(data[key]) {
			return NewPlaceholder(StoredValue, key, c.Key).Value()
		}
		return Known(data[key])
	}
}

// filledInByPlugin matches a placeholder of argocd-vault-plugin, and a value that SOPS has encrypted.
var filledInByPlugin = lazy.Regexp(`<[^<>]+>|^ENC\[AES256_GCM,`)

func (c *Cluster) readExternalSecret(externalSecret object.Object) func(key string) Value {
	target := object.Get[object.Object](externalSecret, "spec", "target")
	template := object.Get[object.Object](target, "template")
	labels, hasAllLabels := eso.FromLiterals(template, eso.TargetLabels)
	annotations, hasAllAnnotations := eso.FromLiterals(template, eso.TargetAnnotations)
	maps.Copy(labels, object.Texts(template, "metadata", "labels"))
	maps.Copy(annotations, object.Texts(template, "metadata", "annotations"))
	c.Labels, c.Annotations = c.templatedValues("label", labels), c.templatedValues("annotation", annotations)
	if !hasAllLabels {
		c.Labels[moreKeys] = c.storedKey("labels")
	}
	if !hasAllAnnotations {
		c.Annotations[moreKeys] = c.storedKey("annotations")
	}
	if template == nil { // ESO then copies the ExternalSecret's own
		c.Labels, c.Annotations = metadataOf(externalSecret)
	}

	c.OwnsSecret = cmp.Or(object.Get[string](target, "creationPolicy"), "Owner") == "Owner"
	c.ConfigTemplate = object.Get[string](template, "data", "config")
	c.Labels[eso.ManagedLabel] = Known("true")
	c.Annotations[eso.DataHashAnnotation] = NewPlaceholder(StoredHash, "data-hash", c.Key).Value()
	if c.OwnsSecret {
		c.Labels[eso.CreatedByLabel] = NewPlaceholder(StoredHash, "owner-hash", c.Key).Value()
	}
	return func(key string) Value { return c.dataKey(template, key) }
}

// dataKey is one key of the Secret that an ExternalSecret's template creates.
func (c *Cluster) dataKey(template object.Object, key string) Value {
	if text, isTemplated := object.Get[any](template, "data", key).(string); isTemplated {
		return c.templatedValue(key, text)
	}
	fetchedKeysPassThrough := template["data"] == nil || template["templateFrom"] != nil || template["mergePolicy"] == "Merge"
	if fetchedKeysPassThrough {
		return NewPlaceholder(StoredValue, key, c.Key).Value()
	}
	return Value{}
}

func (c *Cluster) templatedValue(what, template string) Value {
	if text, isLiteral := eso.Literal(template); isLiteral {
		return Known(text)
	}
	return NewPlaceholder(StoredValue, what, c.Key).Value()
}

func (c *Cluster) templatedValues(kind string, templates map[string]string) Values {
	values := make(Values, len(templates)+2)
	for key, template := range templates {
		values[key] = c.templatedValue(kind+"-"+key, template)
	}
	return values
}

// LocateLabel finds the key and the value of one of the cluster's labels.
func (c *Cluster) LocateLabel(key string) (keyAt, valueAt diag.Position) {
	where, path := c.Origin.Locator, []string{"metadata", "labels", key}
	switch {
	case c.Entry != nil:
		where, path = c.Entry.Source, []string{"labels", key}
	case c.Kind == "ExternalSecret":
		path = append([]string{"spec", "target", "template"}, path...)
	case c.Kind == "SealedSecret":
		path = append([]string{"spec", "template"}, path...)
	}
	return where.LocateKey(path...), where.Locate(path...)
}

// Placeholders lists the cluster's unknown values.
func (c *Cluster) Placeholders() (all Placeholders) {
	values := slices.AppendSeq([]Value{c.Name, c.Server, c.Project}, maps.Values(c.Labels))
	for _, value := range slices.AppendSeq(values, maps.Values(c.Annotations)) {
		if !value.IsKnown() {
			all = append(all, value.Unknown)
		}
	}
	return all
}

// Address is equal for two registrations of one server, as far as can be told offline.
type Address struct {
	Server string
	Stored unique.Handle[fleet.Kubeconfig] // a handle keeps it small, since it is part of many keys
}

// IsStored reports whether the server's URL is in the secret store.
func (a Address) IsStored() bool { return a.Stored != unique.Handle[fleet.Kubeconfig]{} }

// Address identifies the server by its URL, or by where that is stored.
func (c *Cluster) Address() Address {
	switch {
	case c.Server.IsKnown() || c.Entry == nil:
		return Address{Server: strings.TrimRight(c.Server.Text, "/")}
	case c.Entry.Server.Ref != nil:
		return Address{Stored: unique.Make(fleet.Kubeconfig{Reference: *c.Entry.Server.Ref})}
	case c.Entry.Auth.Kubeconfig != nil:
		return Address{Stored: unique.Make(*c.Entry.Auth.Kubeconfig)}
	}
	return Address{Server: c.Server.Text}
}

// LooksLike reports whether generators get the same parameters from both clusters, as far as is known.
func (c *Cluster) LooksLike(other *Cluster) bool {
	same := func(a, b Value) bool { return a.Text == b.Text || !a.IsKnown() || !b.IsKnown() }
	return same(c.Name, other.Name) && same(c.Server, other.Server) && same(c.Project, other.Project) &&
		maps.EqualFunc(c.Labels.UsersOwn(), other.Labels.UsersOwn(), same) &&
		maps.EqualFunc(c.Annotations.UsersOwn(), other.Annotations.UsersOwn(), same)
}

// UsersOwn leaves out the labels and annotations that ESO and Roster add for their own purposes.
func (v Values) UsersOwn() Values {
	own := maps.Clone(v)
	maps.DeleteFunc(own, func(key string, _ Value) bool {
		return strings.HasPrefix(key, eso.KeyPrefix) || key == argocd.SyncOptionsAnnotation
	})
	return own
}

// IsHub reports whether this is the cluster that Argo CD runs in.
func (c *Cluster) IsHub() bool { return c.Address().Server == fleet.InClusterServer }

// IsPaused reports whether Argo CD leaves the Applications of a cluster alone. The cluster may be nil.
func (c *Cluster) IsPaused() bool {
	if c == nil {
		return false
	}
	isPaused, _ := strconv.ParseBool(c.Annotations.Get(argocd.SkipReconcileAnnotation))
	return isPaused
}

func metadataOf(obj object.Object) (labels, annotations Values) {
	return KnownValues(object.Texts(obj, "metadata", "labels")), KnownValues(object.Texts(obj, "metadata", "annotations"))
}
