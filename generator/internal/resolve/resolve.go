// Package resolve turns a roster's files into a fleet. It reports values that it cannot read.
// Package check decides whether the values are valid.
package resolve

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/schema"
	"github.com/argocd-roster/roster/internal/core/source"
)

const apiVersion = "roster/v1"

var newestTested = fleet.Version{Major: 3, Minor: 4, Patch: 3}

// Load reads a roster and the files that it includes. The fleet is nil when a file could not be read to its end,
// because the rules would report false errors for an incomplete fleet.
func Load(fsys fs.FS, file, hub string, found *finding.List) (*fleet.Fleet, error) {
	reader := &source.Reader{FS: fsys, Found: found}
	documents, ok, err := reader.Documents(file)
	if !ok {
		return nil, err
	}
	root := &source.Node{Kind: source.Map, Pos: diag.Position{File: file, Line: 1, Column: 1}}
	if len(documents) > 0 {
		root = documents[0]
	}
	for _, document := range documents {
		refuseCredentials(document, found)
	}
	if len(documents) > 1 {
		found.Add(finding.Syntax, documents[1].Pos, "a roster must be one YAML document, but a second one starts here").
			Hint("remove the --- line, or move these clusters to a file under include")
		return nil, nil
	}
	if !knownFormat(root, found) {
		return nil, nil
	}
	schema.Roster.Check(schema.Roster.Read(root), root, found)

	included, complete, err := include(reader, file, root)
	if err != nil {
		return nil, err
	}
	f := settings(file, root, found)
	f.Hub = hub
	f.Clusters = clusters(f, root.Get("defaults"), slices.Concat(root.Get("clusters").Elements(), included), found)
	pauseOnStandby(f)
	f.Selectors = namedSelectors(root.Get("selectors"), f, found)
	f.LabelRules = labelRules(root, f, found)
	for _, appSet := range onlyMaps(root.Get("applicationSets").Elements()) {
		f.ApplicationSets = append(f.ApplicationSets, applicationSet(appSet, f, found))
	}
	for _, entry := range onlyMaps(root.Get("access").Elements()) {
		f.Access = append(f.Access, access(entry, f, found))
	}
	for _, entry := range onlyMaps(root.Get("charts").Elements()) {
		f.Charts = append(f.Charts, chart(entry, f, found))
	}
	for _, entry := range root.Get("otherHubs").Entries() {
		f.OtherHubs = append(f.OtherHubs, otherHub(f, entry, found))
	}
	if !complete || root.Kind != source.Map {
		return nil, nil
	}
	return f, nil
}

func knownFormat(document *source.Node, found *finding.List) bool {
	version := document.Get("apiVersion").TextOr(apiVersion)
	if version != apiVersion {
		found.Add(finding.UnknownAPIVersion, document.Locate("apiVersion"), "unknown apiVersion %q", version).
			Hint("this release reads %s: correct it, or upgrade Roster", apiVersion)
	}
	return version == apiVersion
}

// include returns the clusters of the included files. A file that two patterns match is read once.
func include(reader *source.Reader, file string, root *source.Node) (entries []*source.Node, complete bool, err error) {
	self, _ := source.RealPath(reader.FS, file) // it was just read
	seen := map[string]bool{self: true}
	complete = true
	for _, pattern := range root.Get("include").Elements() {
		names, err := reader.Glob(path.Dir(file), pattern.Text(), pattern.Pos)
		if err != nil {
			return nil, false, err
		}
		for _, name := range names {
			if seen[name] {
				continue
			}
			seen[name] = true
			documents, ok, err := reader.Documents(name)
			if err != nil {
				return nil, false, err
			}
			complete = complete && ok
			for _, document := range documents {
				entries = append(entries, includedClusters(document, reader.Found)...)
			}
		}
	}
	return entries, complete, nil
}

func includedClusters(document *source.Node, found *finding.List) []*source.Node {
	refuseCredentials(document, found)
	if !knownFormat(document, found) {
		return nil
	}
	if document.Mentions("clusters") && !document.Has("clusters") {
		document = document.With(source.Field{Key: "clusters", Value: &source.Node{Kind: source.List}})
	}
	schema.Included.Check(schema.Included.Read(document), document, found)
	if document.Has("clusters") {
		return document.Get("clusters").Elements()
	}
	return []*source.Node{document}
}

func settings(file string, root *source.Node, found *finding.List) *fleet.Fleet {
	f := &fleet.Fleet{
		File:                   file,
		Namespace:              root.Get("namespace").TextOr("argocd"),
		Purposes:               []string{"platform", "prod", "stage", "dev"},
		ExternalSecretsVersion: root.Get("externalSecretsVersion").TextOr("v1"),
		ArgoCD:                 argocdVersion(root.Get("argocdVersion"), found),
		ArgoCDIsStated:         root.Has("argocdVersion"),
		Include:                root.Get("include").Texts(),
		Source:                 root,
		Repository: fleet.Repository{
			URL:      root.Get("repository", "url").Text(),
			Revision: root.Get("repository", "revision").TextOr("HEAD"),
			Path:     path.Clean(root.Get("repository", "path").TextOr(path.Dir(file))),
			Aliases:  root.Get("repository", "aliases").Texts(),
		},
	}
	if n := root.Get("controllerReplicas"); n != nil {
		f.ControllerReplicas, _ = strconv.Atoi(n.Text())
		if f.ControllerReplicas < 1 {
			found.Add(finding.InvalidShard, n.Pos, "controllerReplicas is not an integer of 1 or more").
				Hint("write the application controller's replica count")
		}
	}
	if n := root.Get("partitions"); n != nil {
		f.Partitions, _ = strconv.Atoi(n.Text())
		if f.Partitions < 1 || f.Partitions > limit.Partitions {
			f.Partitions = 0
			found.Add(finding.Limit, n.Pos, "partitions is not an integer from 1 to %d", limit.Partitions).
				Hint("write the N of the plugin parameter partition: K/N")
		}
	}
	readTreeSettings(root, f, found)
	if root.Has("purposes") {
		f.Purposes = root.Get("purposes").Texts()
	}
	if root.Has("singleActive") {
		f.SingleActive = root.Get("singleActive").Texts()
	} else if slices.Contains(f.Purposes, "platform") {
		f.SingleActive = []string{"platform"}
	}
	return f
}

var versionPattern = regexp.MustCompile(`^v?([2-9])\.(\d{1,3})(?:\.(\d{1,3}))?$`)

func argocdVersion(n *source.Node, found *finding.List) fleet.Version {
	parts := versionPattern.FindStringSubmatch(n.Text())
	if parts == nil {
		if n != nil {
			found.Add(finding.InvalidVersion, n.Pos, "%q is not a release of Argo CD 2 or later", n.Text()).
				Hint(`write it like "3.4" or "2.14.21"`)
		}
		return newestTested
	}
	var v fleet.Version
	v.Major, _ = strconv.Atoi(parts[1])
	v.Minor, _ = strconv.Atoi(parts[2])
	v.Patch, _ = strconv.Atoi(parts[3])
	return v
}

func clusters(f *fleet.Fleet, defaults *source.Node, entries []*source.Node, found *finding.List) []*fleet.Cluster {
	type outcome struct {
		cluster *fleet.Cluster
		stated  bool // whether the roster sets active for it
		found   finding.List
	}
	outcomes := parallel.Map(onlyMaps(entries), func(entry *source.Node) (o outcome) {
		o.cluster, o.stated = cluster(f, defaults, entry, &o.found)
		return o
	})
	inPurpose := map[string]int{}
	for _, o := range outcomes {
		inPurpose[o.cluster.Purpose]++
	}
	all := make([]*fleet.Cluster, len(outcomes))
	for i, o := range outcomes {
		if !o.stated && inPurpose[o.cluster.Purpose] == 1 && slices.Contains(f.SingleActive, o.cluster.Purpose) {
			o.cluster.Active = true
		}
		all[i], *found = o.cluster, append(*found, o.found...)
	}
	return all
}

// onlyMaps drops the list entries that are not maps. The schema check has already reported them.
func onlyMaps(entries []*source.Node) []*source.Node {
	return slices.DeleteFunc(slices.Clone(entries), func(n *source.Node) bool { return n.Kind != source.Map })
}
