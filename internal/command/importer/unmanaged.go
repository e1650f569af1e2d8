package importer

import (
	"maps"
	"regexp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/credential"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
)

// otherTools are the programs that register clusters, by what they leave in a Secret's metadata.
var otherTools = []struct {
	name string
	mark func() *regexp.Regexp
}{
	{"Terraform", lazy.Regexp(`(?i)terraform|hashicorp|opentofu`)},
	{"Pulumi", lazy.Regexp(`(?i)pulumi`)},
	{"Crossplane", lazy.Regexp(`(?i)crossplane`)},
	{"Cluster API", lazy.Regexp(`(?i)cluster\.x-k8s\.io/|capi-to-argocd|capi2argo`)},
	{"Open Cluster Management", lazy.Regexp(`open-cluster-management\.io/`)},
	{"Kyverno", lazy.Regexp(`generate\.kyverno\.io/|^kyverno$`)},
}

// otherOwner returns the tool that owns a Secret and would undo a takeover, or "".
func otherOwner(secret object.Object, meta metadata) string {
	for _, owner := range meta.OwnerReferences {
		if owner.Kind != "ExternalSecret" {
			return "the " + owner.Kind + " " + owner.Name
		}
	}
	labels := object.Texts(secret, "metadata", "labels")
	marks := []string{labels["app.kubernetes.io/managed-by"], labels["managed-by"]}
	for _, entry := range meta.ManagedFields {
		marks = append(marks, entry.Manager)
	}
	// A key without a prefix, such as enable_crossplane, is the user's own.
	for _, keys := range []map[string]string{labels, object.Texts(secret, "metadata", "annotations")} {
		for key := range keys {
			marks = append(marks, keyPrefix().FindString(key))
		}
	}
	for _, tool := range otherTools {
		if slices.ContainsFunc(marks, tool.mark().MatchString) {
			return tool.name
		}
	}
	return ""
}

var keyPrefix = lazy.Regexp(`^[^/]+/`)

// toUnmanaged describes a cluster that Roster does not take over. It has no auth, so no credential is needed.
func (s *settings) toUnmanaged(r *registration) *entry {
	e := &entry{from: r, name: r.name()}
	store := r.secretStore()
	r.hideSecretAnnotations(&e.found)
	e.fields = object.Patch(s.commonFields(r, store, &e.found), r.placeholderServer(behaviour{}, store))
	for _, key := range []string{"externalSecretName", "refreshInterval", "skipReconcile", "syncOptions"} {
		delete(e.fields, key)
	}
	if server, isLiteral := eso.Literal(r.data()["server"]); isLiteral && server != "" {
		delete(e.fields, "store")
	}
	e.fields["managed"] = false
	if r.kubeVersion != "" {
		e.fields["kubeVersion"] = r.kubeVersion
	}
	return e
}

// hideSecretAnnotations keeps the keys, since the hub's Secret still has them, and templates may read them.
func (r *registration) hideSecretAnnotations(found *finding.List) {
	for _, key := range r.secretAnnotations(annotationsPath) {
		r.set(mask.Hidden, below(annotationsPath, key)...)
		found.Add(finding.ImportDifference, r.at,
			"cluster %s: the annotation %s is written as %q, because it may hold a credential", r.name(), key, mask.Hidden).
			Hint("previews treat it as unknown; if it is not a credential, write its value in the roster")
	}
}

// dropSecretAnnotations is for the ExternalSecret's own annotations, which no reference can supply.
func (r *registration) dropSecretAnnotations(found *finding.List) {
	for _, key := range r.secretAnnotations([]string{"metadata", "annotations"}) {
		r.set(nil, "metadata", "annotations", key)
		found.Add(finding.ImportDifference, r.at,
			"cluster %s: the annotation %s was left out, because it holds a credential", r.name(), key).
			Hint("if something reads it, give it that credential in another way")
	}
}

// secretAnnotations returns the sorted keys of the annotations at a path that may hold a credential.
func (r *registration) secretAnnotations(path []string) []string {
	annotations := object.Texts(r.object, path...)
	return lists.Filter(slices.Sorted(maps.Keys(annotations)), func(key string) bool {
		return isSecretAnnotation(key, annotations[key])
	})
}

// namesAccess matches a personal access token, and a webhook, whose URL is all that it takes to call it.
var namesAccess = lazy.Regexp(`(?i)(^|[-_./])(pat|webhook([-_]?url)?)$`)

func isSecretAnnotation(key, value string) bool {
	_, isLiteral := eso.Literal(value)
	grantsAccess := namesAccess().MatchString(key) && mask.Value("token", value) != value
	isSecret := grantsAccess || mask.Value(key, value) != value
	return isLiteral && isSecret || credential.In(value) != ""
}
