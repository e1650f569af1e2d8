package needs

import (
	"bytes"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/kube"
)

// mayBeMadeAnew reports an object that the change may hand to a controller or a Job which Roster does not know.
func (c *change) mayBeMadeAnew(used kube.ResourceKey) bool {
	return len(c.has[used]) == 0 && slices.ContainsFunc(c.edited, func(o Object) bool {
		n, old := c.node(o.Resource), c.old[o.Key]
		isCustom := c.mayBeOperated(o)
		if o.Key.Namespace != used.Namespace && o.Key.Namespace != "" {
			isOriginal := n.offer != nil && n.offer.kind == used.GroupKind && n.offer.name == used.Name && isCopied(o.Resource)
			return isOriginal || isCustom && old == nil && o.Name == used.Name // its kind may be cluster-scoped
		}
		namesIt := func(r *kube.Resource) bool { return r != nil && mentions(r, used.Name, isCustom) }
		isNamedAfterIt := isCustom && old == nil && strings.HasPrefix(used.Name+"-", o.Name+"-")
		return isNamedAfterIt || namesIt(o.Resource) && !namesIt(old)
	})
}

// mayBeOperated reports a custom resource for which an operator may create objects that Roster does not know of.
func (c *change) mayBeOperated(o Object) bool {
	n := c.node(o.Resource)
	return !o.IsBuiltIn() && o.IsProtected(nil) && n.offer == nil && !n.hasPods
}

// isCopied reports an annotation of one of the controllers that copy objects to other namespaces.
func isCopied(r *kube.Resource) bool {
	isNamed := func(name string) bool { return bytes.Contains(r.JSON, []byte(name)) }
	return slices.ContainsFunc([]string{"reflector.v1.k8s.emberstack.com/", "replicator.v1.mittwald.de/", "kubed.appscode.com/"}, isNamed)
}

// mentions looks for a name where it could ask for that object: in a custom spec, a Job's command, or an annotation
// such as OpenShift's for a Service's certificate.
func mentions(r *kube.Resource, name string, isCustom bool) (isNamed bool) {
	if !bytes.Contains(r.JSON, []byte(name)) {
		return false
	}
	obj := r.Object()
	var places []any
	if r.GroupKind == kube.Service || r.GroupKind == kube.ServiceAccount {
		places = append(places, object.Get[any](obj, "metadata", "annotations"))
	}
	if isCustom {
		places = append(places, obj["spec"])
	}
	if r.GroupKind == kube.Job {
		for _, container := range object.Get[[]any](obj, "spec", "template", "spec", "containers") {
			places = append(places, object.Get[any](container, "command"), object.Get[any](container, "args"))
		}
	}
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\n=\"',/", r) }
	object.EachString(places, func(text string) { isNamed = isNamed || slices.Contains(strings.FieldsFunc(text, isSeparator), name) })
	return isNamed
}
