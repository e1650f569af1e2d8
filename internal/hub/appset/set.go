package appset

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/schema"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/core/standby"
)

// Set is an ApplicationSet, emitted or hand-written.
type Set struct {
	Name, Namespace string
	Object          document.Object
	File            string // of a hand-written set; empty for one that Roster emits
	Halted          bool   // an error stops the controller from creating, changing or deleting anything for it
	Selections      []Selection

	source diag.Locator
}

func (s *Set) at(path ...string) diag.Position { return s.source.Locate(path...) }

// Policy is the set's applicationsSync, such as "create-update".
func (s *Set) Policy() string {
	return cmp.Or(document.Get[string](s.Object, "spec", "syncPolicy", "applicationsSync"), "sync")
}

// Deletes reports whether the controller may delete the set's Applications.
func (s *Set) Deletes() bool { return s.Policy() == "sync" || s.Policy() == "create-delete" }

// Load gives the emitted sets and the hand-written ones. Files in also are read if they exist, as if they were listed.
func Load(fsys fs.FS, result *generator.Result, also []string, found *finding.List) ([]*Set, error) {
	var sets []*Set
	for _, m := range result.Manifests {
		if m.Kind == "ApplicationSet" {
			sets = append(sets, &Set{Name: m.Name, Namespace: m.Namespace, Object: m.Object(), source: m.Source})
		}
	}
	f, reader := result.Fleet, &source.Reader{FS: fsys, Found: found}
	var files []string
	for i, pattern := range f.ExistingApplicationSets {
		matches, err := reader.Glob(path.Dir(f.File), pattern, f.Source.Locate("existingApplicationSets", strconv.Itoa(i)))
		if err != nil {
			return nil, err
		}
		files = append(files, matches...)
	}
	for _, file := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(files, also)))) {
		data, ok, err := reader.Read(file)
		if err != nil && (!errors.Is(err, fs.ErrNotExist) || slices.Contains(files, file)) {
			return nil, err
		}
		// A pattern may well match other manifests, or a chart's templates.
		if !ok || file == f.File || !strings.Contains(source.Decode(data), "ApplicationSet") {
			continue
		}
		documents, _ := source.Parse(file, data, found)
		for _, n := range documents {
			sets = append(sets, handWritten(n, f.Namespace, found)...)
		}
	}
	seen := map[[2]string]*Set{}
	for _, set := range sets {
		if set.File != "" {
			standby.CheckSet(f, set.Object, set.source, found)
		}
		if first := seen[[2]string{set.Namespace, set.Name}]; first != nil && set.Name != "" {
			found.Error("duplicate-set-name", set.at("metadata", "name"), "two ApplicationSets are named %q", set.Name).
				Also(first.at("metadata", "name")).Hint("rename one, or leave one out of existingApplicationSets")
			set.Halted = true
		} else {
			seen[[2]string{set.Namespace, set.Name}] = set
		}
	}
	return sets, nil
}

func handWritten(n *source.Node, namespace string, found *finding.List) (sets []*Set) {
	if strings.HasSuffix(n.Get("kind").Text(), "List") {
		for _, item := range n.Get("items").Elements() {
			sets = append(sets, handWritten(item, namespace, found)...)
		}
	}
	if n.Get("kind").Text() != "ApplicationSet" {
		return sets
	}
	object, _ := schema.ApplicationSet.ReadAsKubernetes(n).(document.Object)
	before := len(*found)
	schema.ApplicationSet.Check(object, n, found)
	return []*Set{{
		Name:      n.Get("metadata", "name").Text(),
		Namespace: cmp.Or(n.Get("metadata", "namespace").Text(), namespace),
		Object:    object,
		File:      n.Pos.File,
		Halted:    len(*found) > before,
		source:    n,
	}}
}

// isChart reports a set that Roster emits for a chart, which runs on every hub by design.
func (s *Set) isChart() bool {
	return s.File == "" && document.Get[string](s.Object, "spec", "template", "spec", "source", "plugin", "name") == "roster"
}
