package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// randomFleet is two parents, their children, and the folders that those may sync.
type randomFleet struct {
	dice
	parents   []*application
	children  []*randomChild
	resources []*randomResource
	serial    int

	// The folder "cart" may be a chart, in which a value turns some resources on.
	isChart  bool
	valueKey string
	// A label of the remote cluster selects the children that are generated for it, and picks their values file.
	hasCluster           bool
	labelKey, labelValue string
}

type randomChild struct {
	application
	parent    string
	generated bool   // by an ApplicationSet, which is what the parent holds
	labelKey  string // by which its ApplicationSet selects the cluster, or "" for a list generator
	valueKey  string // that it sets inline, or ""
}

type randomResource struct {
	resource    string // "Kind name"
	folders     []string
	annotations []string
	isOptional  bool // in a chart
}

var (
	randomFolders     = []string{"shop", "cart", "spare"}
	randomSyncOptions = []string{pruneFalse, pruneFalse, pruneConfirm, deleteFalse, deleteFalse, deleteConfirm}
	randomPolicies    = []string{prunes, prunes, prunesToEmpty, neverPrunes, neverPrunes}
)

func newRandomFleet(seed uint64) *randomFleet {
	f := &randomFleet{dice: dice{rand.New(rand.NewPCG(seed, 0))}}
	f.isChart, f.valueKey = !f.oneIn(3), "storage"
	f.hasCluster, f.labelKey, f.labelValue = f.oneIn(2), "env", "prod"
	for _, name := range []string{"left", "right"}[:1+f.IntN(2)] {
		f.parents = append(f.parents, &application{name: name, automated: f.pick(randomPolicies), finalizer: f.oneIn(2)})
	}
	for _, name := range randomFolders[:2] {
		child := &randomChild{parent: anyOf(f.dice, f.parents).name, generated: f.oneIn(3)}
		child.application = application{name: name, automated: f.pick(randomPolicies), finalizer: !f.oneIn(3)}
		if f.oneIn(3) {
			child.syncOptions = f.applicationOptions()
		}
		if f.hasCluster && !f.oneIn(3) {
			child.generated, child.labelKey = true, f.labelKey
		} else {
			child.valueKey = f.valueKey
		}
		f.children = append(f.children, child)
		f.resources = append(f.resources, &randomResource{resource: "Widget " + name, folders: []string{name}})
		f.addResource(name)
		f.addResource(name)
	}
	if f.oneIn(4) {
		f.resources = append(f.resources, &randomResource{resource: "Namespace TRIAL", folders: []string{"cart"}})
	}
	return f
}

func anyOf[T any](d dice, from []T) T { return from[d.IntN(len(from))] }

func (f *randomFleet) addResource(folder string) *randomResource {
	f.serial++
	kind := f.pick([]string{"Widget", "Widget", "Deployment", "PersistentVolumeClaim", "ConfigMap"})
	r := &randomResource{resource: fmt.Sprintf("%s r%d", kind, f.serial), folders: []string{folder}, isOptional: f.oneIn(2)}
	if f.oneIn(2) {
		r.folders = append(r.folders, "spare")
	}
	r.annotations = f.resourceAnnotations(kind)
	f.resources = append(f.resources, r)
	return r
}

// resourceAnnotations makes only Widgets into hooks: a sync would wait forever for another kind to become healthy.
func (f *randomFleet) resourceAnnotations(kind string) (annotations []string) {
	switch {
	case f.oneIn(10) && (kind == "Widget" || kind == "Deployment"):
		annotations = append(annotations, forceReplace)
	case !f.oneIn(3):
		annotations = append(annotations, f.pick(randomSyncOptions))
	}
	if f.oneIn(5) {
		annotations = append(annotations, helmKeep)
	}
	if f.oneIn(4) && kind == "Widget" {
		annotations = append(annotations, f.pick([]string{preSyncHook, preInstallHook, skipHook, preSyncHook + ", " + deletedOnFailure}))
	}
	return annotations
}

func (f *randomFleet) applicationOptions() []string {
	return f.some([]string{"Prune=false", "Prune=confirm", "Delete=false", "Delete=confirm", "Replace=true"})
}

// edit makes one to three edits, and says which.
func (f *randomFleet) edit() (edits []string) {
	for range 1 + f.IntN(3) {
		choices := []func() string{f.editParent}
		if len(f.resources) > 0 {
			choices = append(choices, f.editResource, f.editResource, f.editResource)
		}
		if len(f.children) > 0 {
			choices = append(choices, f.editChild, f.editChild, f.editChild)
		}
		if f.isChart {
			choices = append(choices, f.editValues)
		}
		if f.hasCluster {
			choices = append(choices, f.editLabel, f.editLabel)
		}
		edits = append(edits, anyOf(f.dice, choices)())
	}
	return edits
}

func (f *randomFleet) editResource() string {
	r := anyOf(f.dice, f.resources)
	kind, _, _ := strings.Cut(r.resource, " ")
	switch f.IntN(9) {
	case 5:
		if kind == "Widget" {
			hook := &randomResource{resource: r.resource, folders: []string{f.pick(randomFolders[:2])}, annotations: []string{preSyncHook}}
			f.resources = append(f.resources, hook)
			return fmt.Sprint("add a hook named ", r.resource, " to ", hook.folders)
		}
	case 0:
		return "add " + f.addResource(f.pick(randomFolders[:2])).resource
	case 1:
		r.folders = []string{f.pick(randomFolders)}
		return fmt.Sprint("move ", r.resource, " to ", r.folders)
	case 2, 3, 4:
		r.annotations = f.resourceAnnotations(kind)
		return fmt.Sprint("annotate ", r.resource, r.annotations)
	}
	f.resources = slices.DeleteFunc(f.resources, func(other *randomResource) bool { return other == r })
	return "remove " + r.resource
}

func (f *randomFleet) editChild() string {
	child := anyOf(f.dice, f.children)
	switch f.IntN(13) {
	case 0:
		child.automated = f.pick(append(slices.Clone(randomPolicies), disabled))
	case 1:
		child.syncOptions = f.applicationOptions()
	case 2:
		child.finalizer = !child.finalizer
	case 3:
		child.path = f.pick(randomFolders)
	case 4:
		child.parent = anyOf(f.dice, f.parents).name
	case 5:
		child.annotations = []string{f.pick(randomSyncOptions)}
	case 6, 8:
		child.path, child.name = cmp.Or(child.path, child.name), child.name+"-renamed"
	case 7:
		child.generated = !child.generated
	case 9, 10:
		if f.hasCluster {
			child.server = f.pick([]string{"", "REMOTE_SERVER", "REMOTE_SERVER"})
		} else {
			child.namespace = f.pick([]string{"", "TRIAL-other"})
		}
	default:
		f.children = slices.DeleteFunc(f.children, func(other *randomChild) bool { return other == child })
		return "remove " + child.name
	}
	return fmt.Sprintf("set %+v", *child)
}

func (f *randomFleet) editParent() string {
	parent := anyOf(f.dice, f.parents)
	switch choice := f.IntN(3); {
	case choice == 0 && len(f.parents) > 1:
		f.parents = slices.DeleteFunc(f.parents, func(other *application) bool { return other == parent })
		return "remove " + parent.name
	case choice == 1:
		parent.finalizer = !parent.finalizer
	default:
		parent.automated = f.pick(randomPolicies)
	}
	return fmt.Sprintf("set %+v", *parent)
}

// editValues renames the chart's value, and mostly does so in the Applications too.
func (f *randomFleet) editValues() string {
	f.valueKey += "s"
	for _, child := range f.children {
		if child.valueKey != "" && !f.oneIn(4) {
			child.valueKey = f.valueKey
		}
	}
	return "rename the value to " + f.valueKey
}

// editLabel renames the cluster's label, mostly in the ApplicationSets too, or changes its value.
func (f *randomFleet) editLabel() string {
	if f.oneIn(2) {
		f.labelValue = f.pick([]string{"prod", "dev", "none"})
		return "set the label to " + f.labelValue
	}
	f.labelKey += "s"
	for _, child := range f.children {
		if child.labelKey != "" && !f.oneIn(4) {
			child.labelKey = f.labelKey
		}
	}
	return "rename the label to " + f.labelKey
}

// first names the Applications that see the next commit before the others. It draws the same in either order.
func (f *randomFleet) first(order refreshOrder) []string {
	var children, parents []string
	for _, child := range f.children {
		children = append(children, child.name)
	}
	for _, parent := range f.parents {
		parents = append(parents, parent.name)
	}
	if f.hasCluster { // its labels arrive before the ApplicationSets in one order, and after them in the other
		children, parents = append(children, "roster"), append(parents, "roster")
	}
	if order == childrenFirst {
		return children
	}
	return parents
}

func (f *randomFleet) manifestOf(child *randomChild) string {
	a := child.application
	byLabel := child.generated && child.labelKey != ""
	switch isChart := f.isChart && cmp.Or(a.path, a.name) == "cart"; {
	case isChart && byLabel:
		a.source = fmt.Sprintf(`helm: {ignoreMissingValueFiles: true, valueFiles: ['{{ index .metadata.labels %q }}.yaml']}`, child.labelKey)
	case isChart:
		a.source = fmt.Sprintf("helm: {valuesObject: {%s: true}}", cmp.Or(child.valueKey, f.valueKey))
	}
	switch {
	case byLabel:
		return a.generatedBy(a.name, fmt.Sprintf("{clusters: {selector: {matchLabels: {trial: TRIAL}, "+
			"matchExpressions: [{key: %s, operator: NotIn, values: [none]}]}}}", child.labelKey))
	case child.generated:
		return a.generatedBy(a.name, listOf("one"))
	}
	return a.yaml()
}

func (f *randomFleet) files() testbed.Files {
	files := testbed.Files{}
	for _, folder := range append([]string{"left", "right"}, randomFolders...) {
		files[folder+"/README.md"] = readme
	}
	for _, parent := range f.parents {
		files["root/"+parent.name+".yaml"] = parent.yaml()
		files[parent.name+"/settings.yaml"] = manifest("ConfigMap " + parent.name)
	}
	for _, child := range f.children {
		files[child.parent+"/"+child.name+".yaml"] = f.manifestOf(child)
	}
	for i, r := range f.resources {
		name := strings.ReplaceAll(r.resource, " ", "-")
		if slices.IndexFunc(f.resources, func(other *randomResource) bool { return other.resource == r.resource }) < i {
			name += "_hook"
		}
		for _, folder := range r.folders {
			text := manifest(r.resource, r.annotations...)
			if f.isChart && folder == "cart" {
				folder = "cart/templates"
				if r.isOptional {
					text = "{{ if .Values." + f.valueKey + " }}\n" + text + "{{ end }}\n"
				}
			}
			files[folder+"/"+name+".yaml"] = text
		}
	}
	if f.isChart {
		files["cart/Chart.yaml"], files["cart/prod.yaml"] = "{apiVersion: v2, name: cart, version: 1.0.0}\n", f.valueKey+": true\n"
	}
	if f.hasCluster {
		labelled := strings.Replace(pluginCluster, "labels: {", fmt.Sprintf("labels: {%s: %s, ", f.labelKey, f.labelValue), 1)
		files = merged(files, syncedRoster, rosterWith(labelled))
	}
	return files
}
