package helm

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart/loader"

	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
)

var (
	action      = lazy.Regexp(`(?s)\{\{.*?\}\}`)
	printsField = lazy.Regexp(`^\{\{-?\s*\$?[\w.]+(\s*\|\s*(quote|squote|b64enc|toYaml|toJson|toString|trim|n?indent \d+))*\s*-?\}\}$`)
)

// OnlyPrints reports whether the templates of the chart and its subcharts do nothing but print the values with these
// keys, at whatever depth. Such a value does not decide which resources there are.
func (s *Source) OnlyPrints(keys []string) bool {
	if len(keys) == 0 {
		return true
	}
	names := strings.Join(lists.Map(keys, regexp.QuoteMeta), "|")
	return !computesWith(s.chart.files, regexp.MustCompile(`\.(`+names+`)\b|"(`+names+`)"`))
}

func computesWith(files []*loader.BufferedFile, key *regexp.Regexp) bool {
	computes := func(text []byte) bool { return key.Match(text) && !printsField().Match(text) }
	return slices.ContainsFunc(files, func(file *loader.BufferedFile) bool {
		if path.Ext(file.Name) == ".tgz" {
			inner, _ := unpack(file.Data) // the render reports a broken archive
			return computesWith(inner, key)
		}
		// Chart.yaml names the values that turn a dependency on.
		isCondition := path.Base(file.Name) == "Chart.yaml" && key.Match(file.Data)
		return isCondition || slices.ContainsFunc(action().FindAll(file.Data, -1), computes)
	})
}
