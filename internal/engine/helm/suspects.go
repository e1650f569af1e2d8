package helm

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/strvals"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
)

// This file finds the values that nothing reads. The text of the templates gives the suspects, and a Probe confirms them.
// Neither is enough alone: a template can read a key that it does not name, and name one that a switch turns off.

// Layer is one parsed values file, block of inline values or parameter.
type Layer struct {
	root  *source.Node
	paths map[string]bool // of all its keys, by Key.Path
}

// ParseLayer returns an empty layer for values that do not parse, which the render reports.
func ParseLayer(override Override) *Layer {
	data := override.Data
	if override.Flag != ValuesFile {
		parameter, _ := strvals.Parse(override.Name + "=value")
		data = object.Encode(parameter)
	}
	layer := &Layer{paths: map[string]bool{}}
	if documents, _ := source.Parse("values.yaml", data, new(finding.List)); len(documents) == 1 {
		layer.root = documents[0]
	}
	var add func(n *source.Node, above Key)
	add = func(n *source.Node, above Key) {
		eachKey(n, above, func(key Key, value *source.Node) {
			layer.paths[key.Path] = true
			add(value, key)
		})
	}
	add(layer.root, Key{})
	return layer
}

// Has reports whether the layer sets a key.
func (l *Layer) Has(key Key) bool { return l.paths[key.Path] }

// Key is one key of a layer.
type Key struct {
	Name string
	Path string        // such as workers[].replicas, which is the same for every item of a list
	At   diag.Position // within the layer

	steps []string
}

// eachKey visits the keys of a map, or of the maps in a list.
func eachKey(n *source.Node, above Key, visit func(Key, *source.Node)) {
	for i, item := range n.Elements() {
		eachKey(item, Key{Path: above.Path + "[]", At: above.At, steps: append(slices.Clip(above.steps), strconv.Itoa(i))}, visit)
	}
	for _, f := range n.Entries() {
		path := strings.TrimPrefix(above.Path+"."+f.Key, ".")
		visit(Key{Name: f.Key, Path: path, At: f.Pos, steps: append(slices.Clip(above.steps), f.Key)}, f.Value)
	}
}

// definesAnchor tells an anchor from an alias, whose value stands further up.
func definesAnchor(key Key, value *source.Node) bool {
	return value.HasAnchor && value.Pos.Line >= key.At.Line
}

// holdsAnchor reports a key that may be there only so that other places can refer to something in it.
func holdsAnchor(key Key, value *source.Node) bool {
	holds := definesAnchor(key, value) || slices.ContainsFunc(value.Elements(), func(item *source.Node) bool { return definesAnchor(key, item) })
	eachKey(value, key, func(below Key, n *source.Node) { holds = holds || holdsAnchor(below, n) })
	return holds
}

// Suspect is a key that no template names.
type Suspect struct {
	Key
	// WasRead is set for a key that was there before, and that the earlier chart could read.
	WasRead bool

	layer      *Layer
	isPassedOn bool // its map is, so a template may read it without naming it
}

// Earlier is a source before a change.
type Earlier struct {
	Chart  *Source // or nil
	Layers []*Layer
}

// Suspects returns the keys of a layer that no template names, if they are new or the earlier chart could read them.
func (s *Source) Suspects(layer *Layer, earlier Earlier) (suspects []Suspect) {
	isNew := func(path string) bool {
		return !slices.ContainsFunc(earlier.Layers, func(old *Layer) bool { return old.paths[path] })
	}
	if earlier.Chart == nil || earlier.Chart.UsedDigest == s.UsedDigest {
		earlier.Chart = s
		if !slices.ContainsFunc(lists.KeysOfBoth(layer.paths, nil), isNew) {
			return nil
		}
	}
	var visit func(n *source.Node, above Key, before, after cursor)
	visit = func(n *source.Node, above Key, before, after cursor) {
		eachKey(n, above, func(key Key, value *source.Node) {
			isFromAnchor := key.At.Line < above.At.Line
			if isFromAnchor || definesAnchor(key, value) { // it is at other places too, where it may be read
				return
			}
			old, now := before.enter(key.Name), after.enter(key.Name)
			wasRead := !isNew(key.Path) && (old.isNamed || before.reading > after.reading)
			isSuspect := !now.isNamed && (isNew(key.Path) || wasRead) && !holdsAnchor(key, value)
			if isSuspect {
				suspects = append(suspects, Suspect{Key: key, WasRead: wasRead, layer: layer, isPassedOn: after.reading == anyKey})
			}
			if !isSuspect || after.reading == anyKey { // an entry that is read without its name may have a mistyped key
				visit(value, key, old, now)
			}
		})
	}
	visit(layer.root, Key{}, earlier.Chart.mentions().top(), s.mentions().top())
	return suspects
}

// IsPrintedIn reports a key that a template has read without naming it, since it is in the output.
func (s Suspect) IsPrintedIn(output []byte) bool {
	if !s.isPassedOn || !bytes.Contains(output, []byte(s.Name)) {
		return false
	}
	return regexp.MustCompile(`(^|\W|\\n)` + regexp.QuoteMeta(s.Name) + `\W`).Match(output)
}
