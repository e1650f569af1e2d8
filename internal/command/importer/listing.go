package importer

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
)

// listedCluster is an item of `argocd cluster list -o json`, which shows no credential.
type listedCluster struct {
	Name             string            `json:"name"`
	Server           string            `json:"server"`
	Project          string            `json:"project"`
	Namespaces       []string          `json:"namespaces"`
	ClusterResources bool              `json:"clusterResources"`
	Labels           map[string]string `json:"labels"`
	Annotations      map[string]string `json:"annotations"`
	Info             struct {
		ServerVersion string `json:"serverVersion"`
	} `json:"info"`
}

// listing reads the output of `argocd cluster list` and `argocd app list`, and the Applications that kubectl lists.
func (in *input) listing(n *source.Node) {
	for _, item := range slices.Concat(n.Elements(), n.Get("items").Elements()) {
		isLive := n.Is(source.List) || item.Get("metadata").Has("uid")
		switch {
		case item.Has("server") && n.Is(source.List):
			in.listedCluster(item)
		case item.Get("spec").Has("destination") && isLive:
			in.applications = append(in.applications, item.Get("metadata", "name").Text())
		}
	}
}

var minorRelease = lazy.Regexp(`^v?(\d+\.\d+)`)

func (in *input) listedCluster(item *source.Node) {
	var c listedCluster
	if err := object.Into(item.Convert(source.AsKubernetes), &c); err != nil {
		in.found.Add(finding.Schema, item.Pos, "this is not a cluster as `argocd cluster list -o json` prints it").
			Hint("pass the command's output as it is")
		return
	}
	isInCluster := c.Server == fleet.InClusterServer && c.Name == argocd.InClusterName
	if isInCluster && len(c.Labels)+len(c.Annotations) == 0 { // it has no Secret
		return
	}
	name := cmp.Or(c.Name, c.Server)
	data := object.Object{
		"name": name, "server": c.Server, "project": c.Project,
		"namespaces": strings.Join(c.Namespaces, ","), "clusterResources": strconv.FormatBool(c.ClusterResources),
	}
	labels := object.Patch(object.FromTexts(c.Labels), object.Object{fleet.TypeLabel: "cluster"})
	meta := object.Object{"name": secretNameFor(name), "labels": labels, "annotations": object.FromTexts(c.Annotations)}
	r := normalise(object.Object{"kind": "Secret", "metadata": meta, "stringData": data}, item.Locate("name"))
	r.kind, r.isListed = "", true
	if release := minorRelease().FindStringSubmatch(c.Info.ServerVersion); release != nil {
		r.kubeVersion = release[1]
	}
	in.registrations = append(in.registrations, r)
}

// secretNameFor invents a name, since the list does not show it. A digest stands for the letters that it cannot have.
func secretNameFor(cluster string) string {
	name := "cluster-" + strings.Trim(notInName().ReplaceAllString(strings.ToLower(cluster), "-"), "-.")
	if strings.ContainsFunc(cluster, func(r rune) bool { return r > unicode.MaxASCII }) {
		return fmt.Sprintf("%s%08x", name, crc32.ChecksumIEEE([]byte(cluster)))
	}
	return name
}

// withoutListedTwins drops the listed clusters whose registration the input has too.
func withoutListedTwins(all []*registration) []*registration {
	isTwin := func(listed *registration) bool {
		return listed.isListed && slices.ContainsFunc(all, func(r *registration) bool {
			return !r.isListed && (r.name() == listed.name() || r.data()["server"] == listed.data()["server"])
		})
	}
	return slices.DeleteFunc(slices.Clone(all), isTwin)
}
