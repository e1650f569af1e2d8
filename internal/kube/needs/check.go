package needs

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/kube"
)

// change is one cluster before and after.
type change struct {
	*Graph
	before, after []Object
	had, has      providers
	old           map[kube.ResourceKey]*kube.Resource
	edited        []Object // or new
}

// Check returns the problems that a change brings to a cluster. With nothing before, it returns those that the
// objects would have on a new cluster.
func (g *Graph) Check(before, after []Object) []Problem {
	c := &change{Graph: g, before: before, after: after, had: g.providersAmong(before), has: g.providersAmong(after)}
	c.old = lists.MapValues(lists.KeyBy(before, func(o Object) kube.ResourceKey { return o.Key }), func(o Object) *kube.Resource { return o.Resource })
	c.edited = lists.Filter(after, func(o Object) bool { return c.old[o.Key] == nil || !bytes.Equal(c.old[o.Key].JSON, o.JSON) })
	for key, all := range c.had {
		if stays := lists.Find(all, func(p provider) bool { return p.lingers }); stays.offer != nil && len(c.has[key]) == 0 {
			stays.Sync = 0
			c.has[key] = []provider{stays}
		}
	}
	var problems []Problem
	for _, o := range after {
		for _, problem := range slices.Concat(c.unmet(o), c.selectsNothing(o)) {
			problems = append(problems, Problem{o, problem})
		}
	}
	return append(problems, c.outOfOrder()...)
}

// usesOf returns what an object needs after the change.
func (c *change) usesOf(o Object) []use {
	n := c.node(o.Resource)
	old := c.old[o.Key]
	isOldJob := o.GroupKind == kube.Job && !o.IsHook() && !o.IsReplaced && old != nil && bytes.Equal(old.JSON, o.JSON)
	hasFinished := isOldJob || o.Sync == 0 && o.IsHook()
	if n.isIdle || hasFinished {
		return nil
	}
	// The API server copies serviceAccountName into an older field, and back when an apply removes it.
	isPatched := old != nil && !o.IsHook() && !o.IsReplaced && o.GroupKind != kube.Job
	if isPatched && n.hasPods && n.account == "" && o.IsBuiltIn() {
		isAccount := func(u use) bool { return u.kind == kube.ServiceAccount }
		return slices.Concat(n.uses, lists.Filter(c.node(old).uses, isAccount))
	}
	return n.uses
}

// unmet returns one problem for each object that is missing, or lacks a key.
func (c *change) unmet(o Object) (problems []kube.Problem) {
	reported := map[kube.ResourceKey]bool{}
	for _, u := range c.usesOf(o) {
		used := u.target(o.Placed)
		if reported[used] || len(c.has.of(o.Placed, u)) > 0 {
			continue
		}
		if problem := c.whyUnmet(o, u); problem != nil && !c.mayBeMadeAnew(used) {
			problem.Rule, problem.Field = finding.StillNeeded, kube.Field(u.at.String())
			problems, reported[used] = append(problems, *problem), true
		}
	}
	return problems
}

// whyUnmet returns nil unless git shows that the object or its key is missing.
func (c *change) whyUnmet(o Object, u use) *kube.Problem {
	used := u.target(o.Placed)
	had, remaining := c.had.of(o.Placed, u), c.has[used]
	part := fmt.Sprintf("the key %q", u.key)
	if u.kind == kube.Service {
		part = "the port " + u.key
	}
	problem := func(hint, format string, args ...any) *kube.Problem {
		return &kube.Problem{Detail: u.at.String() + " " + fmt.Sprintf(format, args...), Hint: hint}
	}
	switch {
	case len(had) > 0 && len(remaining) > 0 && remaining[0].IsDeletedAfter:
		return problem("keep it out of the hooks", "needs %s, which is now a hook that each sync deletes", used.Describe())
	case len(remaining) > 0 && remaining[0].IsDeletedAfter:
		return nil
	case len(had) > 0 && len(remaining) > 0:
		return problem("keep it until nothing uses it", "needs %s of %s, which this change removes", part, used.Describe())
	case len(had) > 0 && u.kind == kube.ServiceAccount && c.node(o.Resource).account == "":
		return problem("write serviceAccountName: default", "keeps its old value when it is dropped, and this change deletes %s", used.Describe())
	case len(had) > 0 && had[0].GroupKind != used.GroupKind:
		return problem("keep it, or change this reference too", "needs %s, which %s no longer provides", used.Describe(), had[0].Key.Describe())
	case len(had) > 0:
		return problem("keep it, or change this reference too", "needs %s, which this change deletes", used.Describe())
	case len(remaining) == 0 || slices.ContainsFunc(remaining, func(p provider) bool { return p.mayGain }) || c.wasUnmet(o, u):
		return nil
	}
	return problem(finding.Suggestion(u.key, "It has", lists.Filter(remaining[0].keys, func(key string) bool { return key != "" })),
		"needs %s of %s, which does not have it", part, used.Describe())
}

// wasUnmet reports a key that the object's old version needed too, and that was missing then.
func (c *change) wasUnmet(o Object, u use) bool {
	old := c.old[o.Key]
	isSame := func(had use) bool { return had.target(o.Placed) == u.target(o.Placed) && had.key == u.key }
	return old != nil && len(c.had[u.target(o.Placed)]) > 0 && slices.ContainsFunc(c.node(old).uses, isSame)
}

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

// addedToPods are the labels that controllers put on pods, beside those of the template.
var addedToPods = []string{
	"statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "controller-revision-hash", "pod-template-hash",
	"rollouts-pod-template-hash",
}

// selectsNothing reports a Service that loses its pods. One whose new selector shares neither a key nor an app's name
// with their labels has been pointed at other pods, such as an operator's.
func (c *change) selectsNothing(service Object) []kube.Problem {
	old := c.old[service.Key]
	if service.GroupKind != kube.Service || old == nil || service.Sync == 0 {
		return nil
	}
	selector := c.node(service.Resource).selector
	selected := c.firstSelected(c.before, service.Key.Namespace, c.node(old).selector)
	if selected.Resource == nil || c.firstSelected(c.after, service.Key.Namespace, selector).Resource != nil {
		return nil
	}
	labels := c.node(selected.Resource).podLabels
	sharesKey := len(lists.KeysOfBoth(selector, labels)) < len(selector)+len(labels)
	isNameOfPods := func(key string) bool {
		return strings.HasPrefix(key, "app") && slices.Contains(lists.SortedValues(labels), selector[key])
	}
	isForSamePods := sharesKey || slices.ContainsFunc(lists.KeysOfBoth(selector, nil), isNameOfPods)
	isReplacedByOperator := !slices.ContainsFunc(c.after, func(o Object) bool { return o.Key == selected.Key }) &&
		slices.ContainsFunc(c.edited, func(o Object) bool { return c.mayBeOperated(o) && o.Key.Namespace == service.Key.Namespace })
	if !isForSamePods || isReplacedByOperator {
		return nil
	}
	return []kube.Problem{{
		Rule: finding.SelectsNothing, Field: "spec.selector", Hint: "give the selector and the pods the same labels",
		Detail: "spec.selector matched the pods of " + selected.Key.Describe() + ", and now matches none in git",
	}}
}

func (c *change) firstSelected(objects []Object, namespace string, selector map[string]string) Object {
	written := map[string]string{}
	for key, value := range selector {
		if !slices.Contains(addedToPods, key) {
			written[key] = value
		}
	}
	return lists.Find(objects, func(o Object) bool {
		if o.Key.Namespace != namespace || len(written) == 0 || o.IsHook() {
			return false
		}
		return c.node(o.Resource).hasPods && hasAll(c.node(o.Resource).podLabels, written)
	})
}
