package plan

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// This file finds the edited files behind each row of a plan.

type nodeName struct{ hub, kind, name string }

// origins finds the changed files that an Application or an ApplicationSet comes from.
type origins struct {
	nodes            map[nodeName][]*hub.Node // in the head, and then in the base
	readBy           map[nodeName][]string    // without the hub
	isChanged        map[string]bool
	isGeneratorInput map[string]bool
	atTheTop         []string // the changed files of the roster and its roots
	read             []string
	hubsOf           map[string][]string
}

// newOrigins takes a plan whose files have their accounts.
func newOrigins(p *Plan) *origins {
	o := &origins{
		nodes: map[nodeName][]*hub.Node{}, readBy: map[nodeName][]string{},
		isChanged: map[string]bool{}, isGeneratorInput: map[string]bool{}, hubsOf: map[string][]string{},
	}
	for _, file := range p.Files {
		o.addFile(file)
	}
	if p.Empty() && len(p.Unchecked()) == 0 && len(o.read) == 0 {
		return o
	}
	for _, h := range p.hubs {
		for _, revision := range revisionsOf(h.changes) {
			o.addRevision(h.name, revision)
		}
	}
	return o
}

func (o *origins) addFile(file File) {
	o.isChanged[file.Path], o.hubsOf[file.Path] = true, file.hubs
	for _, name := range file.Applications {
		key := nodeName{kind: argocd.KindApplication, name: name}
		o.readBy[key] = append(o.readBy[key], file.Path)
	}
	if file.Why == ReadByRoster || file.Why == ReadByRoots {
		o.atTheTop = append(o.atTheTop, file.Path)
	}
	if file.Account == Read || file.Account == MayBeRead {
		o.read = append(o.read, file.Path)
	}
}

func (o *origins) addRevision(hubName string, revision *tree.Revision) {
	for _, a := range revision.Applications {
		key := nodeName{hubName, argocd.KindApplication, a.Name}
		o.nodes[key] = append(o.nodes[key], &a.Node)
	}
	for _, set := range revision.ApplicationSets {
		key := nodeName{hubName, argocd.KindApplicationSet, set.Name}
		o.nodes[key] = append(o.nodes[key], &set.Node)
		key.hub = ""
		for _, file := range revision.GeneratorFiles(set) {
			if o.isChanged[file] {
				o.readBy[key] = append(o.readBy[key], file)
				o.isGeneratorInput[file] = true
			}
		}
	}
}

func (o *origins) readByNode(node *hub.Node) []string {
	return o.readBy[nodeName{kind: node.Kind, name: node.Name}]
}

// onHub leaves out the files that only other hubs read.
func (o *origins) onHub(hubName string, files []string) []string {
	return lists.Filter(files, func(file string) bool { return len(o.hubsOf[file]) == 0 || slices.Contains(o.hubsOf[file], hubName) })
}

// behindNode returns the changed files that an object is written in. It goes up the tree until it finds one.
func (o *origins) behindNode(node *hub.Node) []string {
	for level := 0; node != nil && level < 2*limit.TreeDepth; level++ { // an Application may be its own parent
		if file := node.Locate().File; o.isChanged[file] {
			return []string{file}
		}
		node = node.Parent
		if node != nil && len(o.readByNode(node)) > 0 {
			return o.readByNode(node)
		}
	}
	return o.otherwise()
}

// otherwise is for a row that the tree leads to no file.
func (o *origins) otherwise() []string {
	if len(o.atTheTop) > 0 {
		return o.atTheTop
	}
	return o.read
}

// behindSource is behindNode, unless the change edits what the object reads. It takes an Application or an ApplicationSet.
func (o *origins) behindSource(hubName, application, set string) []string {
	nodes := slices.Concat(
		o.nodes[nodeName{hubName, argocd.KindApplication, application}],
		o.nodes[nodeName{hubName, argocd.KindApplicationSet, set}],
	)
	if len(nodes) == 0 {
		return o.otherwise()
	}
	if files := o.readByNode(nodes[0]); len(files) > 0 && !o.isChanged[nodes[0].Locate().File] {
		return files
	}
	return o.behindNode(nodes[0])
}

func (o *origins) behindApplication(a *Application) (files []string) {
	behindEach := func(kind, name string) []string {
		return lists.FlatMap(o.nodes[nodeName{a.Hub, kind, name}], o.behindNode)
	}
	for _, cause := range a.Causes {
		switch cause.Kind {
		case ClusterChanged:
			for _, cluster := range []*hub.Cluster{cause.Cluster.before, cause.Cluster.after} {
				if cluster != nil {
					files = append(files, o.behindNode(&cluster.Node)...)
				}
			}
		case GeneratorInputChanged:
			files = append(files, o.behindGenerators(a)...)
		case LocalClusterChanged:
		case ParentChanged, FileChanged:
			files = append(files, behindEach(argocd.KindApplication, a.Name)...)
		default:
			files = append(files, behindEach(argocd.KindApplicationSet, cause.Name)...)
		}
	}
	if len(files) == 0 {
		return o.otherwise()
	}
	return lists.SortedSet(files)
}

// behindGenerators returns the changed files that a git generator reads. For one that lists folders, those are the
// Application's own.
func (o *origins) behindGenerators(a *Application) []string {
	if files := o.readBy[nodeName{kind: argocd.KindApplicationSet, name: a.ApplicationSet}]; len(files) > 0 {
		return files
	}
	return o.readBy[nodeName{kind: argocd.KindApplication, name: a.Name}]
}

// addFiles gives each row of a plan the edited files that cause it.
func (o *origins) addFiles(p *Plan) {
	ofApplications := map[nodeName][]string{}
	for _, a := range p.Applications {
		a.Files = o.onHub(a.Hub, o.behindApplication(a))
		ofApplications[nodeName{hub: a.Hub, name: a.Name}] = a.Files
	}
	byApplication, names := lists.GroupBy(p.Resources, func(r *Resource) nodeName { return nodeName{hub: r.Hub, name: r.Application} })
	for _, name := range names {
		isManifest := lists.SetOf(lists.FlatMap(byApplication[name], (*Resource).manifests))
		isShared := func(file string) bool { return !isManifest[file] }
		shared := lists.SortedSet(ofApplications[name], lists.Filter(o.readBy[nodeName{kind: argocd.KindApplication, name: name.name}], isShared))
		for _, r := range byApplication[name] {
			r.Files = o.onHub(r.Hub, o.behindResource(r, shared, ofApplications))
		}
	}
	for i, b := range p.Broken {
		p.Broken[i].Files = []string{b.Finding.Position.File}
		if !o.isChanged[b.Finding.Position.File] {
			p.Broken[i].Files = o.onHub(b.Hub, o.behindSource(b.Hub, b.Application, b.ApplicationSet))
		}
	}
	for i, u := range p.Unknown {
		if u.Touched && len(u.Files) == 0 {
			p.Unknown[i].Files = o.onHub(u.Hub, o.behindSource(u.Hub, u.Application, u.ApplicationSet))
		}
	}
}

// manifests returns the files or the templates that a resource comes from.
func (r *Resource) manifests() (files []string) {
	for _, m := range []reconcile.Manifest{r.event.Before, r.event.After} {
		if m.Resource != nil {
			files = append(files, m.From.File)
		}
	}
	return files
}

// behindResource takes the edited files that bear on all the resources of its Application.
func (o *origins) behindResource(r *Resource, shared []string, ofApplications map[nodeName][]string) []string {
	if files := ofApplications[nodeName{hub: r.Hub, name: r.Application}]; r.GoesWithApplication && len(files) > 0 {
		return files
	}
	if first := r.event.Root(); first != r.event { // it goes with something else, such as its Namespace
		r = &Resource{Hub: r.Hub, Application: cmp.Or(first.Application.Name, r.Application), event: first}
		shared = nil
	}
	own := lists.Filter(r.manifests(), func(file string) bool { return o.isChanged[file] })
	switch {
	case len(own) > 0:
		return lists.SortedSet(own, shared)
	case len(shared) > 0:
		return shared
	}
	return o.behindSource(r.Hub, r.Application, "")
}
