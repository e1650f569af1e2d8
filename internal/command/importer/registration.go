package importer

import (
	"cmp"
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/esotext"
)

const syncOptionsKey = "argocd.argoproj.io/sync-options"

// Paths within an ExternalSecret.
var (
	templatePath    = []string{"spec", "target", "template"}
	dataPath        = []string{"spec", "target", "template", "data"}
	labelsPath      = []string{"spec", "target", "template", "metadata", "labels"}
	annotationsPath = []string{"spec", "target", "template", "metadata", "annotations"}
)

// registration is one cluster's object in a normal form: an ExternalSecret, even where it was a Secret,
// without what the API server, Argo CD or ESO add by themselves.
type registration struct {
	object document.Object
	at     diag.Position
	owner  string // the ExternalSecret that made this Secret
	kind   string // as found; empty where there was no object, as for a kubeconfig
}

func (r *registration) text(path ...string) string { return document.Get[string](r.object, path...) }
func (r *registration) secretName() string         { return r.text("spec", "target", "name") }
func (r *registration) labels() map[string]string  { return document.Texts(r.object, labelsPath...) }
func (r *registration) data() map[string]string    { return document.Texts(r.object, dataPath...) }

func (r *registration) set(value any, path ...string) {
	r.object = document.Patch(r.object, document.At(value, path[0], path[1:]...))
}

func (r *registration) fetches() bool {
	return len(document.Get[[]any](r.object, "spec", "data"))+len(document.Get[[]any](r.object, "spec", "dataFrom")) > 0
}

// name is the cluster's. Where the store holds it, the Secret's name stands in.
func (r *registration) name() string {
	name, _ := esotext.Literal(r.data()["name"])
	return cmp.Or(strings.TrimSpace(name), strings.TrimPrefix(r.secretName(), "cluster-"))
}

func (in *input) namespace() string { return cmp.Or(in.Namespace, "argocd") }

// object takes a Kubernetes object if it registers a cluster.
func (in *input) object(object document.Object, at diag.Position) {
	kind := document.Get[string](object, "kind")
	if kind != "Secret" && kind != "ExternalSecret" {
		if kind == "SealedSecret" || kind == "ClusterExternalSecret" {
			in.unreadable(object, kind, at)
		}
		return
	}
	r := normalise(object, at)
	if isCluster := r.labels()[fleet.TypeLabel] == "cluster"; isCluster && object["sops"] != nil {
		in.found.Error("syntax", at, "this Secret is encrypted with SOPS").Hint("pipe `sops --decrypt` into `roster import -`")
	} else if isCluster {
		in.registrations = append(in.registrations, r)
	} else if document.Get[string](object, "metadata", "labels", fleet.TypeLabel) == "cluster" {
		in.found.Warn("import-difference", at, "ExternalSecret %s was passed over: the cluster label is not in its template, so its Secret lacks it",
			r.text("metadata", "name")).Hint("if it is meant to register a cluster, move the label under target.template.metadata")
	}
}

func (in *input) unreadable(object document.Object, kind string, at diag.Position) {
	for _, path := range [][]string{{"spec", "template"}, {"spec", "externalSecretSpec", "target", "template"}} {
		if document.Texts(object, append(path, "metadata", "labels")...)[fleet.TypeLabel] == "cluster" {
			in.found.Warn("import-difference", at, "a %s that registers a cluster was passed over", kind).
				Hint("import what it makes on the hub, from `kubectl get -o yaml`")
		}
	}
}

func normalise(object document.Object, at diag.Position) *registration {
	r := &registration{at: at, kind: document.Get[string](object, "kind")}
	name := document.Get[string](object, "metadata", "name")
	labels, annotations := usersOwn(object, "metadata", "labels"), usersOwn(object, "metadata", "annotations")
	r.set(document.Object{"name": name, "namespace": document.Get[string](object, "metadata", "namespace")}, "metadata")

	if r.kind == "Secret" {
		for _, owner := range document.Get[[]any](object, "metadata", "ownerReferences") {
			if document.Get[string](owner, "kind") == "ExternalSecret" {
				r.owner = document.Get[string](owner, "name")
				r.set(r.owner, "metadata", "name")
			}
		}
		if options := annotations[syncOptionsKey]; options != nil {
			r.set(options, "metadata", "annotations", syncOptionsKey)
			delete(annotations, syncOptionsKey)
		}
		r.set(escaped(secretData(object)), dataPath...)
		r.set(labels, labelsPath...)
		r.set(escaped(annotations), annotationsPath...)
	} else {
		r.set(object["apiVersion"], "apiVersion")
		r.set(document.Object{"labels": labels, "annotations": annotations}, "metadata")
		r.set(object["spec"], "spec")
		// Without a template, ESO copies the ExternalSecret's own labels and annotations.
		if document.Get[document.Object](object, templatePath...) == nil {
			r.set(labels, labelsPath...)
			r.set(escaped(annotations), annotationsPath...)
			r.set(nil, append(slices.Clone(annotationsPath), syncOptionsKey)...)
		}
		if ref := document.Get[document.Object](object, "spec", "secretStoreRef"); len(ref) > 0 && ref["kind"] == nil {
			r.set("SecretStore", "spec", "secretStoreRef", "kind")
		}
	}
	r.set(cmp.Or(r.secretName(), name), "spec", "target", "name")
	r.object, _ = withoutDefaults(r.object, "").(document.Object)
	return r
}

// Deployment tools keep a copy of the whole object, its credential too, in such an annotation.
var snapshot = regexp.MustCompile(`/last-applied|^kapp\.k14s\.io/original|^objectset\.rio\.cattle\.io/applied$`)

func usersOwn(object document.Object, path ...string) document.Object {
	own := maps.Clone(document.Get[document.Object](object, path...))
	maps.DeleteFunc(own, func(key string, value any) bool {
		return strings.HasPrefix(key, "reconcile.external-secrets.io/") || key == "managed-by" && value == "argocd.argoproj.io" ||
			key == "argocd.argoproj.io/kubernetes-version" && own["argocd.argoproj.io/auto-label-cluster-info"] == "true" ||
			snapshot.MatchString(key) || slices.Contains([]string{
			"force-sync",
			"argocd.argoproj.io/tracking-id", "argocd.argoproj.io/installation-id", "argocd.argoproj.io/refresh",
		}, key)
	})
	return own
}

func secretData(secret document.Object) document.Object {
	data := document.Object{}
	for key, encoded := range document.Texts(secret, "data") {
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded))
		if data[key] = string(decoded); err != nil {
			data[key] = encoded
		}
	}
	maps.Copy(data, document.Get[document.Object](secret, "stringData"))
	return data
}

func escaped(texts document.Object) document.Object {
	out := document.Object{}
	for key, value := range texts {
		if value != nil {
			out[key] = esotext.Escape(scalarText(value))
		}
	}
	return out
}

var esoDefaults = map[string][]string{
	"refreshInterval": {"1h", "1h0m0s"}, "creationPolicy": {"Owner"}, "deletionPolicy": {"Retain"}, "engineVersion": {"v2"},
	"mergePolicy": {"Replace"}, "type": {"Opaque"}, "conversionStrategy": {"Default"}, "decodingStrategy": {"None"},
	"metadataPolicy": {"None"}, "nullBytePolicy": {"Ignore"},
}

// withoutDefaults drops ESO's defaults and empty maps, so that two spellings of one object are equal.
func withoutDefaults(value any, parent string) any {
	switch v := value.(type) {
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = withoutDefaults(item, "")
		}
		return items
	case document.Object:
		usersKeys := parent == "labels" || parent == "annotations" || parent == "data"
		out := document.Object{}
		for key, inner := range v {
			text, _ := inner.(string)
			inner = withoutDefaults(inner, key)
			if fields, isMap := inner.(document.Object); inner != nil && (!isMap || len(fields) > 0) && (usersKeys || !slices.Contains(esoDefaults[key], text)) {
				out[key] = inner
			}
		}
		return out
	}
	return value
}
