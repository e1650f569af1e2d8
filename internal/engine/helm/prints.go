package helm

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart/loader"

	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
)

var (
	action           = lazy.Regexp(`(?s)\{\{.*?\}\}`)
	entersMap        = lazy.Regexp(`^\{\{-?\s*(if|with)\s+\$?[\w.]+\s*-?\}\}$`)
	testsReleaseName = lazy.Regexp(`(?s)\b(if|ternary)\b.*\.Release\.Name\b|\.Release\.Name\b.*\bternary\b`)
	printsField      = lazy.Regexp(`^\{\{-?\s*(toYaml )?\$?[\w.]+(\s*\|\s*(quote|squote|b64enc|toYaml|toJson|toString|trim|n?indent \d+))*\s*-?\}\}$`)
)

// OnlyPrints reports whether the templates of the chart and its subcharts do nothing but print the values at these
// paths. Such a value does not decide which resources there are. A key counts at whatever depth a template has it.
func (s *Source) OnlyPrints(paths [][]string) bool {
	if len(paths) == 0 {
		return true
	}
	var leaves, parents []string
	for _, keys := range paths {
		leaves, parents = append(leaves, keys[len(keys)-1]), append(parents, keys[:len(keys)-1]...)
	}
	anyOf := func(keys []string) string { return strings.Join(lists.Map(keys, regexp.QuoteMeta), "|") }
	leaf := regexp.MustCompile(`\.(` + anyOf(leaves) + `)\b|"(` + anyOf(leaves) + `)"`)
	wholeParent := regexp.MustCompile(`\.(` + anyOf(parents) + `)[^.\w]`)
	return !anyAction(s.chart.files, leaf, func(text []byte) bool {
		computesWithParent := len(parents) > 0 && wholeParent.Match(text) && !entersMap().Match(text)
		return (leaf.Match(text) || computesWithParent) && !printsField().Match(text)
	})
}

// BranchesOnReleaseName leaves aside the one condition that `helm create` writes, which only shortens a name.
func (s *Source) BranchesOnReleaseName() bool {
	return anyAction(s.chart.files, nil, func(text []byte) bool {
		return testsReleaseName().Match(text) && !bytes.Contains(text, []byte("contains $name .Release.Name"))
	})
}

// anyAction also counts a Chart.yaml that matches condition, since that names the values which turn a dependency on.
func anyAction(files []*loader.BufferedFile, condition *regexp.Regexp, matches func([]byte) bool) bool {
	return slices.ContainsFunc(files, func(file *loader.BufferedFile) bool {
		if path.Ext(file.Name) == ".tgz" {
			inner, _ := unpack(file.Data) // the render reports a broken archive
			return anyAction(inner, condition, matches)
		}
		isCondition := condition != nil && path.Base(file.Name) == "Chart.yaml" && condition.Match(file.Data)
		return isCondition || slices.ContainsFunc(action().FindAll(file.Data, -1), matches)
	})
}
