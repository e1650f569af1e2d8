package importer

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/source"
)

// input gathers what the paths hold.
type input struct {
	Options
	found *finding.List

	registrations []*registration
	setFiles      []string
	seen          map[string]bool
	runaway       bool // a chart is still running, so nothing more is read
}

func (in *input) readAll() error {
	in.seen = map[string]bool{}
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
		if in.runaway {
			return fs.SkipAll
		}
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
		case named || slices.Contains([]string{".yaml", ".yml", ".json", ".kubeconfig"}, extension) || entry.Name() == "kubeconfig":
			data, err := readFile(path)
			if err != nil {
				return err
			}
			in.parse(path, data, named)
		}
		return nil
	})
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

// parse reads a file. One that was only met in a folder may be broken, unless it could be a registration.
func (in *input) parse(name string, data []byte, named bool) {
	var faults finding.List
	documents, _ := source.Parse(name, data, &faults)
	if named || strings.Contains(source.Decode(data), "secret-type") {
		*in.found = append(*in.found, faults...)
	}
	for _, n := range documents {
		in.document(n, name != "<stdin>")
	}
}

func (in *input) document(n *source.Node, inFile bool) {
	if kind, isList := strings.CutSuffix(n.Get("kind").Text(), "List"); isList {
		for _, item := range n.Get("items").Elements() {
			if !item.Has("kind") { // as the API server sends a list
				item = item.With(source.Field{Key: "kind", Value: n.Get("kind").Rewrite(func(*source.Node) string { return kind })})
			}
			in.document(item, false)
		}
		return
	}
	// Labels and data are text in Kubernetes, so a number there can only have been meant as typed.
	object, _ := n.Convert(source.AsKubernetes).(document.Object)
	asText, _ := n.Convert(source.AsText).(document.Object)
	for _, path := range [][]string{{"metadata", "labels"}, {"spec", "target", "template", "metadata", "labels"}} {
		if labels := document.Get[document.Object](asText, path...); labels != nil {
			object = document.Patch(object, document.At(labels, path[0], path[1:]...))
		}
	}
	switch {
	case n.Has("contexts") && n.Has("clusters"):
		in.kubeconfig(object, n)
	case n.Get("kind").Text() == "ApplicationSet" && inFile:
		if file := filepath.ToSlash(n.Pos.File); !slices.Contains(in.setFiles, file) {
			in.setFiles = append(in.setFiles, file)
		}
	case !n.Has("kind"):
		in.argoValues(object, n.Pos)
	default:
		in.object(object, n.Locate("metadata", "name"))
	}
}
