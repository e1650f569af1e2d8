package importer

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub/infer"
)

// input collects the registrations in the given paths.
type input struct {
	Options
	ctx   context.Context
	found *finding.List

	registrations []*registration
	skipped       []infer.Skipped
	knowsHub      bool     // some registrations come from outside git
	applications  []string // that the hub has, if the input lists them
	seen          map[string]bool
}

func (in *input) readAll() error {
	for _, path := range in.Paths {
		if path == "-" {
			data, err := source.ReadAll(in.Stdin)
			if err != nil {
				return fmt.Errorf("standard input %w", err)
			}
			in.parse("<stdin>", data, true)
		} else if err := in.readTree(path); err != nil {
			return err
		}
	}
	return nil
}

func (in *input) readTree(root string) error {
	if info, err := os.Stat(root); err == nil && info.IsDir() {
		root += string(filepath.Separator) // so that a symlink to a folder is followed
	}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		named := path == root
		path = filepath.Clean(path)
		if err != nil || in.seen[path] {
			return err
		}
		in.seen[path] = true
		_, noChart := os.Stat(filepath.Join(path, "Chart.yaml"))
		switch extension := filepath.Ext(path); {
		case entry.IsDir() && !named && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir() && noChart == nil:
			return cmp.Or(in.readChart(path, named), fs.SkipDir)
		case entry.IsDir():
		case extension == ".tgz" && named:
			return in.readChart(path, named)
		case named || slices.Contains([]string{".yaml", ".yml", ".json", ".kubeconfig"}, extension) ||
			entry.Name() == "kubeconfig":
			data, err := readFile(path)
			if err != nil {
				return err
			}
			if named || mayRegister().MatchString(source.Decode(data)) {
				in.parse(path, data, named)
			}
		}
		return nil
	})
}

// mayRegister matches the text of a registration, of the argo-cd chart's values, and of a kubeconfig.
var mayRegister = lazy.Regexp(`secret-type|clusterCredentials|contexts|templateFrom`)

// inChartDefaults reports whether a file is a chart's template, and no values were given for it.
func (in *input) inChartDefaults(file string) bool {
	return len(in.ValueFiles) == 0 && strings.Contains("/"+filepath.ToSlash(file), "/templates/")
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := source.ReadAll(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// parse reads a file. Syntax errors are ignored in a file that was only found in a folder, unless it could
// contain a registration.
func (in *input) parse(name string, data []byte, named bool) {
	var syntaxErrors finding.List
	documents, _ := source.Parse(name, data, &syntaxErrors)
	text := source.Decode(data)
	isTemplate := strings.Contains(text, "${") || strings.Contains(text, "{{") && !strings.Contains(text, "ExternalSecret")
	mayBeTakenOver := strings.Contains(text, "secret-type") && !isTemplate && !in.PreviewOnly
	if named || mayBeTakenOver {
		// A repeated key has its last value, as it does for Argo CD, and in a chart.
		*in.found = append(*in.found, slices.DeleteFunc(syntaxErrors, finding.DuplicateKey.Is)...)
	}
	for _, n := range documents {
		if named {
			in.listing(n)
		}
		in.document(n)
	}
}

func (in *input) document(n *source.Node) {
	if kind, isList := strings.CutSuffix(n.Get("kind").Text(), "List"); isList {
		for _, item := range n.Get("items").Elements() {
			if !item.Has("kind") { // as the API server sends a list
				itemKind := n.Get("kind").Rewrite(func(*source.Node) string { return kind })
				item = item.With(source.Field{Key: "kind", Value: itemKind})
			}
			in.document(item)
		}
		return
	}
	// Labels are strings in Kubernetes, so a number there is read exactly as it was typed.
	obj, _ := n.Convert(source.AsKubernetes).(object.Object)
	asText, _ := n.Convert(source.AsText).(object.Object)
	for _, path := range [][]string{{"metadata", "labels"}, {"spec", "target", "template", "metadata", "labels"}} {
		if labels := object.Get[object.Object](asText, path...); labels != nil {
			obj = object.Patch(obj, object.At(labels, path[0], path[1:]...))
		}
	}
	switch {
	case n.Has("contexts") && n.Has("clusters"):
		in.kubeconfig(obj, n)
	case !n.Has("kind"):
		in.argoValues(obj, n.Pos)
	default:
		in.object(obj, n.Locate("metadata", "name"))
	}
}
