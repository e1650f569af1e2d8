package importer

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub/infer"
)

// Paths within an ExternalSecret.
var (
	templatePath     = []string{"spec", "target", "template"}
	dataPath         = []string{"spec", "target", "template", "data"}
	namePath         = []string{"spec", "target", "template", "data", "name"}
	templateFromPath = []string{"spec", "target", "template", "templateFrom"}
	labelsPath       = []string{"spec", "target", "template", "metadata", "labels"}
	annotationsPath  = []string{"spec", "target", "template", "metadata", "annotations"}
)

func below(path []string, key string) []string { return append(slices.Clip(path), key) }

// registration is one cluster's object in a normal form: an ExternalSecret, even where it was a Secret,
// without what the API server, Argo CD or ESO add by themselves.
type registration struct {
	object object.Object
	at     diag.Position
	owner  string // the ExternalSecret that created this Secret
	kind   string // as found; empty where there was no object, as for a kubeconfig

	kubeVersion string // if the input shows it
	isListed    bool   // it is from `argocd cluster list`, which does not show its Secret

	otherOwner  string // the tool, other than ESO, that created this Secret
	isUnmanaged bool
	statedName  string // for a name that is in the secret store

	input    *registration // as it was read, with its credentials. Nothing of it is written.
	deposits []Deposit
	shape    *registration // that was converted in its place
}

func (r *registration) stringAt(path ...string) string { return object.Get[string](r.object, path...) }
func (r *registration) apiVersion() string             { return r.stringAt("apiVersion") }
func (r *registration) objectName() string             { return r.stringAt("metadata", "name") }
func (r *registration) namespace() string              { return r.stringAt("metadata", "namespace") }
func (r *registration) secretName() string             { return r.stringAt("spec", "target", "name") }
func (r *registration) labels() map[string]string      { return object.Texts(r.object, labelsPath...) }
func (r *registration) data() map[string]string        { return object.Texts(r.object, dataPath...) }

func (r *registration) annotations() map[string]string {
	return object.Texts(r.object, annotationsPath...)
}
func (r *registration) template() object.Object {
	return object.Get[object.Object](r.object, templatePath...)
}
func (r *registration) secretStore() fleet.Store {
	ref := object.Texts(r.object, "spec", "secretStoreRef")
	return fleet.Store{Name: ref["name"], Kind: ref["kind"]}
}

func (r *registration) isCluster() bool { return r.labels()[fleet.TypeLabel] == "cluster" }

func (r *registration) set(value any, path ...string) {
	r.object = object.Patch(r.object, object.At(value, path[0], path[1:]...))
}

func (r *registration) fetches() bool {
	return len(object.Get[[]any](r.object, "spec", "data"))+len(object.Get[[]any](r.object, "spec", "dataFrom")) > 0
}

// name returns the cluster's name. It defaults to the Secret's name.
func (r *registration) name() string {
	name, _ := eso.Literal(r.stringAt(namePath...))
	return cmp.Or(strings.TrimSpace(name), r.statedName, r.secretName())
}

func (r *registration) nameIsStored() bool {
	name, isLiteral := eso.Literal(r.stringAt(namePath...))
	return r.fetches() && (!isLiteral || name == "")
}

// stateName gives the name that the secret store holds. A template without data passes all fetched keys through,
// and must stay without.
func (r *registration) stateName(name string) {
	r.statedName = name
	if r.stringAt(namePath...) != "" {
		r.set(eso.Escape(name), namePath...)
	}
}

// inlineTemplateFrom writes the labels or annotations that templateFrom sets into the template's metadata, which
// gives the same Secret. An entry that does more than that stays too.
func (r *registration) inlineTemplateFrom(target string, path []string) {
	template := r.template()
	entries, isComplete := eso.FromLiterals(template, target)
	for key, value := range entries {
		if object.Get[any](r.object, below(path, key)...) == nil {
			r.set(value, below(path, key)...)
		}
	}
	if !isComplete || len(entries) == 0 {
		return
	}
	r.set(nil, templateFromPath...)
	hasOtherTarget := func(from any) bool { return !eso.HasTarget(from, target) }
	if rest := lists.Filter(object.Get[[]any](template, "templateFrom"), hasOtherTarget); len(rest) > 0 {
		r.set(rest, templateFromPath...)
	}
}

// object adds a Kubernetes object to the input if it registers a cluster.
func (in *input) object(obj object.Object, at diag.Position) {
	kind := object.Get[string](obj, "kind")
	if kind == "SealedSecret" || kind == "ClusterExternalSecret" {
		in.unreadable(obj, kind, at)
	}
	if kind != "Secret" && kind != "ExternalSecret" {
		return
	}
	r := normalise(obj, at)
	_, hasAllLabels := eso.FromLiterals(r.template(), eso.TargetLabels)
	switch {
	case r.isCluster() && obj["sops"] != nil && in.PreviewOnly:
	case r.isCluster() && obj["sops"] != nil:
		in.found.Add(finding.Syntax, at, "this Secret is encrypted with SOPS").
			Hint("pipe `sops --decrypt` into `roster import -`, or pass --preview-only")
	case r.isCluster() && in.inChartDefaults(at.File) && infer.IsPlaceholder(r.secretName(), r.data()):
		in.skipped = append(in.skipped, infer.Skipped{Path: at.File, Reason: infer.Placeholder, Detail: r.secretName()})
	case r.isCluster():
		in.registrations = append(in.registrations, r)
	case !hasAllLabels && r.data()["server"] != "":
		in.found.Add(finding.ImportDifference, at,
			"ExternalSecret %s was skipped: templateFrom sets its labels, "+
				"and Roster cannot see whether it registers a cluster",
			r.objectName()).
			Hint("if it does, add the label %s: cluster under target.template.metadata, or a takeover would prune it",
				fleet.TypeLabel)
	case object.Get[string](obj, "metadata", "labels", fleet.TypeLabel) == "cluster":
		in.found.Add(finding.ImportDifference, at,
			"ExternalSecret %s was skipped: the cluster label is not in its template, so its Secret lacks it",
			r.objectName()).
			Hint("if it is meant to register a cluster, move the label under target.template.metadata")
	}
}

func (in *input) unreadable(obj object.Object, kind string, at diag.Position) {
	for _, path := range [][]string{{"spec", "template"}, {"spec", "externalSecretSpec", "target", "template"}} {
		if object.Texts(obj, append(path, "metadata", "labels")...)[fleet.TypeLabel] == "cluster" {
			in.found.Add(finding.ImportDifference, at, "a %s that registers a cluster was skipped", kind).
				Hint("import the object that it creates on the hub, from `kubectl get -o yaml`")
		}
	}
}

// metadata is what import reads of an object's metadata, apart from the labels and annotations that it copies.
type metadata struct {
	Name            string                  `json:"name"`
	Namespace       string                  `json:"namespace"`
	OwnerReferences []metav1.OwnerReference `json:"ownerReferences"`
	ManagedFields   []struct {
		Manager string `json:"manager"`
	} `json:"managedFields"`
}

// normalise takes a Secret or an ExternalSecret.
func normalise(obj object.Object, at diag.Position) *registration {
	var meta metadata
	object.Read(obj["metadata"], &meta)
	r := &registration{at: at, kind: object.Get[string](obj, "kind")}
	r.set(object.Object{"name": meta.Name, "namespace": meta.Namespace}, "metadata")
	if r.kind == "Secret" {
		r.readSecret(obj, meta)
	} else {
		r.readExternalSecret(obj)
	}
	r.set(cmp.Or(r.secretName(), meta.Name), "spec", "target", "name")
	r.object, _ = withoutDefaults(r.object, "").(object.Object)
	return r
}

func (r *registration) readSecret(secret object.Object, meta metadata) {
	for _, owner := range meta.OwnerReferences {
		if owner.Kind == "ExternalSecret" {
			r.owner = owner.Name
			r.set(r.owner, "metadata", "name")
		}
	}
	r.otherOwner = otherOwner(secret, meta)
	annotations := withoutSystemKeys(secret, "annotations")
	if options := annotations[argocd.SyncOptionsAnnotation]; options != nil {
		r.set(options, "metadata", "annotations", argocd.SyncOptionsAnnotation)
		delete(annotations, argocd.SyncOptionsAnnotation)
	}
	r.set(escaped(secretData(secret)), dataPath...)
	r.set(withoutSystemKeys(secret, "labels"), labelsPath...)
	r.set(escaped(annotations), annotationsPath...)
}

func (r *registration) readExternalSecret(obj object.Object) {
	labels, annotations := withoutSystemKeys(obj, "labels"), withoutSystemKeys(obj, "annotations")
	r.set(obj["apiVersion"], "apiVersion")
	r.set(object.Object{"labels": labels, "annotations": annotations}, "metadata")
	r.set(obj["spec"], "spec")
	r.inlineTemplateFrom(eso.TargetLabels, labelsPath)
	r.inlineTemplateFrom(eso.TargetAnnotations, annotationsPath)
	// Without a template, ESO copies the ExternalSecret's own labels and annotations.
	if object.Get[object.Object](obj, templatePath...) == nil {
		r.set(labels, labelsPath...)
		r.set(escaped(annotations), annotationsPath...)
		r.set(nil, below(annotationsPath, argocd.SyncOptionsAnnotation)...)
	}
	if ref := object.Get[object.Object](obj, "spec", "secretStoreRef"); len(ref) > 0 && ref["kind"] == nil {
		r.set("SecretStore", "spec", "secretStoreRef", "kind")
	}
}

// Deployment tools keep a copy of the whole object, its credential too, in such an annotation.
var snapshot = lazy.Regexp(`/last-applied|^kapp\.k14s\.io/original|^objectset\.rio\.cattle\.io/applied$`)

var argoCDKeys = []string{argocd.TrackingIDAnnotation, argocd.InstallationIDAnnotation, argocd.RefreshAnnotation}

// withoutSystemKeys returns the "labels" or the "annotations" of an object that its author wrote.
func withoutSystemKeys(obj object.Object, field string) object.Object {
	own := maps.Clone(object.Get[object.Object](obj, "metadata", field))
	maps.DeleteFunc(own, func(key string, value any) bool {
		addedByESO := strings.HasPrefix(key, eso.KeyPrefix) || key == "force-sync"
		addedByArgoCD := slices.Contains(argoCDKeys, key)
		managedBy := key == argocd.ManagedByAnnotation && value == argocd.ManagedByValue
		autoLabel := key == argocd.KubernetesVersionLabel && own[argocd.AutoLabelClusterInfo] == "true"
		return addedByESO || addedByArgoCD || managedBy || autoLabel || snapshot().MatchString(key)
	})
	return own
}

func secretData(secret object.Object) object.Object {
	data := object.Object{}
	for key, encoded := range object.Texts(secret, "data") {
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded))
		data[key] = string(decoded)
		if err != nil {
			data[key] = encoded
		}
	}
	maps.Copy(data, object.Get[object.Object](secret, "stringData"))
	return data
}

func escaped(texts object.Object) object.Object {
	out := object.Object{}
	for key, value := range texts {
		if value != nil {
			out[key] = eso.Escape(scalarText(value))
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
		return lists.Map(v, func(item any) any { return withoutDefaults(item, "") })
	case object.Object:
		usersKeys := parent == "labels" || parent == "annotations" || parent == "data"
		out := object.Object{}
		for key, inner := range v {
			text, _ := inner.(string)
			inner = withoutDefaults(inner, key)
			fields, isMap := inner.(object.Object)
			isEmpty := inner == nil || (isMap && len(fields) == 0)
			isDefault := !usersKeys && slices.Contains(esoDefaults[key], text)
			if !isEmpty && !isDefault {
				out[key] = inner
			}
		}
		return out
	}
	return value
}
